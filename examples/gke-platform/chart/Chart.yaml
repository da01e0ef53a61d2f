apiVersion: v2
name: web
version: 1.0.0 # In HCL, raise this with each edit of the chart, or the helm provider sees no change.

version: "2"

run:
  timeout: 15m

linters:
  default: standard
  enable: [bodyclose, errorlint, misspell, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: unused-parameter
        - name: superfluous-else
    staticcheck:
      # ST1003: accessors such as Ip follow CDKTF's spelling. ST1005: a synth error starts with the prop's name.
      checks: [all, -ST1003, -ST1005]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

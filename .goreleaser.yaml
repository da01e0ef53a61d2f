version: 2
project_name: kubestatus

builds:
  - main: ./external/cmd/kubestatus
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]

archives:
  - files: [README.md, docs/*.md, modules/status/*]
    format_overrides:
      - goos: windows
        formats: [zip]

checksum:
  name_template: checksums.txt

# "make dist" sets VERSION, since GoReleaser finds none in a checkout that has no remote.
snapshot:
  version_template: "{{ .Env.VERSION }}"

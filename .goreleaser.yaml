version: 2
project_name: kubestatus

builds:
  - &program
    id: program
    main: ./external/cmd/kubestatus
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
  # The same program, under the name by which modules/status runs it.
  - <<: *program
    id: bundled
    binary: modules/status/bin/kubestatus_{{ .Os }}_{{ .Arch }}
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]

archives:
  - id: program
    ids: [program]
    files: [README.md, CHANGELOG.md, docs/*.md, modules]
    format_overrides:
      - goos: windows
        formats: [zip]
  - id: modules-for-one-platform
    ids: [bundled]
    name_template: kubestatus-modules_{{ .Version }}_{{ .Os }}_{{ .Arch }}
    files:
      - modules
      - &launcher {src: scripts/launcher, dst: modules/status/bin/kubestatus, info: {mode: 0755}}
  - id: modules
    meta: true
    name_template: kubestatus-modules_{{ .Version }}
    files:
      - modules
      - *launcher
      - {src: dist/bundled_*/modules/status/bin/*, dst: modules/status/bin, strip_parent: true, info: {mode: 0755}}

checksum:
  name_template: checksums.txt

# "make dist" sets VERSION, since GoReleaser finds none in a checkout that has no remote.
snapshot:
  version_template: "{{ .Env.VERSION }}"

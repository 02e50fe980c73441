name: bundlevet
description: Check an operator bundle or audit a catalog, and annotate the pull request.
inputs:
  command:
    description: check, audit or report.
    default: check
  path:
    description: The bundle, manifests or catalog.
    default: ./bundle
  args:
    description: More arguments, separated by spaces.
    default: ""
  sarif:
    description: A file to write SARIF to.
    default: ""
runs:
  using: composite
  steps:
  - uses: actions/setup-go@v5
    with:
      go-version-file: ${{ github.action_path }}/go.mod
      cache: false
  - uses: actions/cache@v4
    with:
      path: ${{ runner.temp }}/bundlevet-build-cache
      key: bundlevet-${{ runner.os }}-${{ runner.arch }}-${{ github.run_id }}
      restore-keys: bundlevet-${{ runner.os }}-${{ runner.arch }}-
  - shell: bash
    env:
      GOCACHE: ${{ runner.temp }}/bundlevet-build-cache
    run: CGO_ENABLED=0 go build -C "$GITHUB_ACTION_PATH" -o "$RUNNER_TEMP/bundlevet-bin/bundlevet" ./cmd/bundlevet
  # Inputs reach the shell as variables, so that none is read as code.
  - shell: bash
    env:
      COMMAND: ${{ inputs.command }}
      INPUT: ${{ inputs.path }}
      ARGS: ${{ inputs.args }}
      SARIF: ${{ inputs.sarif }}
    run: |
      read -ra args <<<"$ARGS"
      if [ -n "$SARIF" ]; then args+=(--format "sarif=$SARIF"); fi
      status=0
      "$RUNNER_TEMP/bundlevet-bin/bundlevet" "$COMMAND" "$INPUT" "${args[@]}" --format github --format "markdown=$RUNNER_TEMP/bundlevet.md" || status=$?
      if [ "$status" -le 1 ]; then cat "$RUNNER_TEMP/bundlevet.md" >>"$GITHUB_STEP_SUMMARY"; fi
      exit "$status"

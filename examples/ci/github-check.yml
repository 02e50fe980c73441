name: bundle
on: pull_request
permissions:
  contents: read
  security-events: write
jobs:
  bundlevet:
    runs-on: ubuntu-latest
    steps:
    - uses: actions/checkout@v4
    - uses: bundlevet/bundlevet@main
      with:
        path: ./bundle
        sarif: bundlevet.sarif
    - if: always()
      uses: github/codeql-action/upload-sarif@v3
      with:
        sarif_file: bundlevet.sarif

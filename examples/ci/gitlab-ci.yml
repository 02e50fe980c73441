bundlevet:
  image: golang:1.26
  before_script:
  - go install github.com/bundlevet/bundlevet/cmd/bundlevet@latest
  script:
  - bundlevet check ./bundle --format text --format junit=bundlevet.xml
  artifacts:
    when: always
    reports:
      junit: bundlevet.xml

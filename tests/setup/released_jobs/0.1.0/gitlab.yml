mem-lint:
  stage: test
  image: python:3.12
  variables:
    GIT_DEPTH: "0" # staleness is read from the whole history
  before_script:
    - pip install git+https://example.com/mem.git@v1
  script:
    - "mem lint --kb 'my notes' --format gitlab > gl-code-quality-report.json"
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json

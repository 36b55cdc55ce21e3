jitpredict:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  inherit:
    default: false
  variables:
    GIT_DEPTH: "0"
    GIT_STRATEGY: clone # No store or model is left from an earlier job.
    JITPREDICT_SOURCE: git+https://github.com/OWNER/jitpredict@main
  cache: []
  script:
    - pip install --quiet "$JITPREDICT_SOURCE"
    - rm -f gl-code-quality-report.json # The change could have made it a link.
    - jitpredict gate --format gitlab > gl-code-quality-report.json
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json

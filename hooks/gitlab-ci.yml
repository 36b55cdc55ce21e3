jitpredict:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    # GitLab shows a merge request's findings only if its target branch has a report too.
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_REF_PROTECTED == "true"
  inherit:
    default: false
  variables:
    GIT_DEPTH: "0"
    GIT_STRATEGY: clone # No store or model is left from an earlier job.
    JITPREDICT_SOURCE: git+https://github.com/OWNER/jitpredict@main
  cache: []
  script:
    - rm -f gl-code-quality-report.json # The change could have made it a link.
    - |
      if [ -z "$CI_MERGE_REQUEST_DIFF_BASE_SHA" ]; then
        echo '[]' > gl-code-quality-report.json
      else
        pip install --quiet --no-deps --no-compile "$JITPREDICT_SOURCE" # The gate needs no library.
        jitpredict gate --format gitlab > gl-code-quality-report.json
      fi
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json

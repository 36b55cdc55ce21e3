jitpredict:
  # Every project has this stage, and GitLab makes no pipeline for it alone, so the job only joins yours.
  stage: .post
  needs: [] # It starts at once.
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH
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
      role=source
      if [ -z "$CI_MERGE_REQUEST_DIFF_BASE_SHA" ]; then
        if [ "$CI_COMMIT_BRANCH" = "$CI_DEFAULT_BRANCH" ]; then role=target; fi
        if [ "$CI_COMMIT_REF_PROTECTED" = true ] && [ -z "$CI_OPEN_MERGE_REQUESTS" ]; then role=target; fi
      fi
      if [ "$role" = target ]; then
        echo "Not judged: changes are judged before they are merged into this branch."
        echo '[]' > gl-code-quality-report.json
      else
        pip install --quiet --no-deps --no-compile "$JITPREDICT_SOURCE" # The gate needs no library.
        # The last pipeline decides the merge, so it judges the whole branch and not only the last push.
        CI_COMMIT_BEFORE_SHA="" jitpredict gate --format gitlab > gl-code-quality-report.json
      fi
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json

- id: jitpredict
  name: jitpredict
  description: Score the staged change as buggy or clean.
  entry: hooks/run hook pre-commit
  language: script
  minimum_pre_commit_version: "3.2.0"
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  verbose: true
- id: jitpredict-commit-msg
  name: jitpredict
  description: Score the staged change together with its message.
  entry: hooks/run hook commit-msg
  language: script
  minimum_pre_commit_version: "3.2.0"
  stages: [commit-msg]
  always_run: true
  verbose: true
- id: jitpredict-post-commit
  name: jitpredict
  description: Score the commit that was made, unless it has had this verdict already.
  entry: hooks/run hook post-commit
  language: script
  minimum_pre_commit_version: "3.2.0"
  stages: [post-commit]
  always_run: true
  pass_filenames: false
  verbose: true
- id: jitpredict-pre-push
  name: jitpredict
  description: Score the commits that are being pushed.
  entry: hooks/run hook pre-push
  language: script
  minimum_pre_commit_version: "3.2.0"
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  verbose: true

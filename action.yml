name: jitpredict gate
description: Points out risky commits, and passes or fails a pull request as a whole. Check out with fetch-depth 0 first.

inputs:
  fail-on:
    description: high, buggy or never. Default is the target branch's fail-on setting, else high.
    default: ""
  range:
    description: BASE..HEAD. Default is the pull request, merge group or push of the event.
    default: ""
  train:
    description: If true, each push to the default branch trains a model, which pull requests get from the cache.
    default: "false"
  comment:
    description: If true, keeps the summary as one comment on the pull request. The job needs write access to pull-requests.
    default: "false"
  path:
    description: Where the repository is checked out.
    default: .

outputs:
  sarif-file:
    description: The findings as SARIF. Empty if the change could not be scored.
    value: ${{ steps.gate.outputs.sarif-file }}

# In a container job the checkout belongs to another user, and git uses such a repository only if it is named.
# So each step that runs git sets GIT_DIR, which changes no configuration and ends with the step.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.12"
        update-environment: false

    # The gate needs only the standard library, so it runs from the action's own files.
    # A Python that setup-python has moved, as in a container, finds its library only through LD_LIBRARY_PATH.
    # The launchers set that for themselves, so the job's other steps keep their environment.
    - id: install
      name: Set up jitpredict
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        launcher() {
          local name=$1 file="$RUNNER_TEMP/$1-for-jitpredict"
          shift
          {
            echo '#!/usr/bin/env bash'
            if [ "$RUNNER_OS" = Linux ]; then
              printf 'export LD_LIBRARY_PATH=%q\n' "${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
            fi
            printf 'exec env %s"$@"\n' "${1+$(printf '%q ' "$@")}"
          } > "$file"
          chmod +x "$file"
          echo "$name=$file" >> "$GITHUB_OUTPUT"
        }
        launcher jitpredict "JITPREDICT_PYTHON=$PYTHON" sh "$GITHUB_ACTION_PATH/hooks/run"
        launcher run

    # No branch leads to these commits, so a checkout lacks them. If the gate needs one that is absent, it says so.
    - id: fetch
      name: Fetch the commits that the event names
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        COMMIT: ${{ github.event.pull_request.head.sha || github.event.before }}
      run: |
        if [ -e .git ]; then export GIT_DIR=.git; fi
        wanted=
        if [[ "$GITHUB_EVENT_NAME" = merge_group && "$GITHUB_REF" =~ /pr-([0-9]+)-[0-9a-f]+$ ]]; then
          wanted="+refs/pull/${BASH_REMATCH[1]}/head:refs/pull/${BASH_REMATCH[1]}/head"
        elif [[ "$COMMIT" =~ ^0*[1-9a-f][0-9a-f]*$ ]] && ! git cat-file -e "$COMMIT" 2> /dev/null; then
          wanted=$COMMIT
        fi
        if [ -n "$wanted" ]; then
          GIT_TERMINAL_PROMPT=0 git fetch --quiet --no-tags --no-recurse-submodules origin "$wanted" \
            || echo "Could not fetch $wanted."
        fi

    # Any job of a pull request or a branch can save a cache under any key, and GitHub then prefers it to the
    # default branch's. This action saves none there, so if one exists, or the list is unreadable, none is used.
    - id: plan
      name: Decide what the cache may do
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        JITPREDICT: ${{ steps.install.outputs.jitpredict }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        TRAIN: ${{ inputs.train }}
        RUN: ${{ steps.install.outputs.run }}
        PYTHON: ${{ steps.python.outputs.python-path }}
        GITHUB_TOKEN: ${{ github.token }}
      run: |
        if [ -e .git ]; then export GIT_DIR=.git; fi
        count='import os, socket, sys, urllib.parse
        sys.path.append(os.environ["GITHUB_ACTION_PATH"])
        from jitpredict.gate.github_api import Api
        socket.setdefaulttimeout(30)
        api = Api(os.environ["GITHUB_API_URL"], os.environ["GITHUB_TOKEN"])
        query = urllib.parse.urlencode({"ref": os.environ["GITHUB_REF"], "key": "jitpredict-"})
        path = "repos/" + os.environ["GITHUB_REPOSITORY"] + "/actions/caches?" + query
        print(api.call("GET", path)["total_count"], end="")'
        restore=false save=false model=untrained
        if [ "$GITHUB_REF" = "refs/heads/$DEFAULT_BRANCH" ]; then
          restore=true
          if [ "$GITHUB_EVENT_NAME" = push ]; then save=true; fi
        elif ! own=$("$RUN" "$PYTHON" -I -S -c "$count" 2> /dev/null); then
          echo "Using no cache: cannot list the caches. Check that 'actions: read' is under 'permissions:'."
        elif [ "$own" = 0 ]; then
          restore=true
        else
          echo "::warning::Using no cache: a job of this branch or pull request has saved one of its own."
        fi
        if [ "$TRAIN" = true ]; then model=trained; fi
        version=$("$JITPREDICT" --version)
        # A cache is found only by the very paths that saved it, so these must not hold the runner's own folder.
        common=$(git rev-parse --git-common-dir)
        directory=$(cd "$common" && pwd -P)
        workspace=$(cd "${GITHUB_WORKSPACE:-.}" && pwd -P)
        {
          echo "restore=$restore"
          echo "save=$save"
          echo "key=jitpredict-${version##* }-$RUNNER_OS-$model-"
          echo "state=${directory#"$workspace"/}/jitpredict"
        } >> "$GITHUB_OUTPUT"

    - id: restore
      if: steps.plan.outputs.restore == 'true'
      uses: actions/cache/restore@v6
      with:
        key: ${{ steps.plan.outputs.key }}${{ github.event.pull_request.base.sha || github.sha }}
        restore-keys: ${{ steps.plan.outputs.key }}
        path: |
          ${{ steps.plan.outputs.state }}/*
          !${{ steps.plan.outputs.state }}/view

    - id: gate
      name: Judge the change
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        JITPREDICT: ${{ steps.install.outputs.jitpredict }}
        FAIL_ON: ${{ inputs.fail-on }}
        RANGE: ${{ inputs.range }}
        COMMENT: ${{ inputs.comment }}
        GITHUB_TOKEN: ${{ inputs.comment == 'true' && github.token || '' }}
      run: |
        if [ -e .git ]; then export GIT_DIR=.git; fi
        args=(${FAIL_ON:+"--fail-on=$FAIL_ON"} ${RANGE:+-- "$RANGE"})
        status=0 comment=
        if [[ "$COMMENT" = [Tt][Rr][Uu][Ee] ]]; then comment=--comment; fi
        "$JITPREDICT" gate $comment "${args[@]}" || status=$?
        if [ "$status" -le 1 ]; then
          sarif="$RUNNER_TEMP/jitpredict.sarif"
          "$JITPREDICT" gate --format=sarif "${args[@]}" > "$sarif" || [ $? = 1 ]
          echo "sarif-file=$sarif" >> "$GITHUB_OUTPUT"
        fi
        exit "$status"

    # -I: the working directory holds the repository's files, and Python must import none of them.
    - id: train
      name: Install the scientific libraries, and train
      if: ${{ !cancelled() && steps.gate.outputs.sarif-file && steps.plan.outputs.save == 'true' && inputs.train == 'true' }}
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        RUN: ${{ steps.install.outputs.run }}
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        venv="$RUNNER_TEMP/jitpredict-venv"
        if [ "$RUNNER_OS" = Windows ]; then bin="$venv/Scripts"; else bin="$venv/bin"; fi
        "$RUN" "$PYTHON" -I -m venv "$venv"
        "$RUN" "$bin/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        if [ -e .git ]; then export GIT_DIR=.git; fi
        "$RUN" "$bin/python" -I -m jitpredict train

    - id: save
      if: ${{ !cancelled() && steps.gate.outputs.sarif-file && steps.plan.outputs.save == 'true' && steps.restore.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v6
      with:
        key: ${{ steps.plan.outputs.key }}${{ github.sha }}
        path: |
          ${{ steps.plan.outputs.state }}/*
          !${{ steps.plan.outputs.state }}/view

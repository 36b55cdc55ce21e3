"""The kinds of hazard. Each module here is one, and `guard_removed` is the kind `guard-removed`.

A module holds `KIND`, which is a `hazard.Kind`, and nothing else has to name it. Every hook imports all of
them, so one that needs much code keeps it in a second module, which it imports only for a change that it has
reason to look at.
"""

/* engine/cgroup.h: the share of the processors that a container or a batch system lets this process have. */
#pragma once

/* The tightest quota, rounded up, of the process's control groups and those above them; LONG_MAX if there is none.
 * `root` is what holds proc/ and sys/: "" for the real ones. */
long engine_cgroup_processors(const char *root);

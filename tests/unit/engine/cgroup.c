/* Each test lays out the files that a kernel would show. */
#include "engine/cgroup.h"
#include "support/test.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *path, *text;
} mock_file;

static void write_file(const char *root, mock_file mock) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, mock.path);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(mock.text, file);
    fclose(file);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    return remove(path);
}

static long processors_with(const mock_file *files) {
    char root[] = P_tmpdir "/smalti-cgroup-XXXXXX";
    assert_non_null(mkdtemp(root));
    for (; files->path; files++)
        write_file(root, *files);
    long count = engine_cgroup_processors(root);
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return count;
}

#define PROCESSORS(groups, ...) processors_with((mock_file[]){{"proc/self/cgroup", groups}, __VA_ARGS__, {0}})
#define V2(group, text) \
    { "sys/fs/cgroup" group "/cpu.max", text }
#define V1(group, quota) \
    {"sys/fs/cgroup/cpu" group "/cpu.cfs_quota_us", quota}, { \
        "sys/fs/cgroup/cpu" group "/cpu.cfs_period_us", "100000\n" \
    }

TEST(cgroup_quotas_round_up_to_whole_processors) {
    assert_int_equal(PROCESSORS("0::/\n", V2("", "200000 100000\n")), 2);
    assert_int_equal(PROCESSORS("0::/\n", V2("", "250000 100000\n")), 3);
    assert_int_equal(PROCESSORS("1:cpu:/\n", V1("", "1000\n")), 1);
}

TEST(cgroup_the_tightest_ancestor_counts) {
    assert_int_equal(PROCESSORS("0::/pod/a:b/c\n", V2("/pod", "300000 100000\n"), V2("/pod/a:b", "800000 100000\n"),
                                V2("/pod/a:b/c", "max 100000\n"), V2("/other", "1 100000\n")),
                     3);
    assert_int_equal(PROCESSORS("5:memory:/x\n3:cpu,cpuacct:/slurm/job\n0::/\n", V1("", "-1\n"),
                                V1("/slurm", "900000\n"), V1("/slurm/job", "400000\n")),
                     4);
}

TEST(cgroup_a_container_may_be_named_by_its_path_on_the_host) {
    assert_int_equal(PROCESSORS("4:cpuacct,cpu:/docker/1f2e\n", V1("", "500000\n")), 5);
    assert_int_equal(PROCESSORS("1:name=systemd:/\n0::/docker/1f2e", V2("", "600000 100000\n")), 6);
}

TEST(cgroup_what_is_unlimited_or_unreadable_sets_no_limit) {
    assert_int_equal(PROCESSORS("0::/\n", V2("", "max 100000\n")), LONG_MAX);
    assert_int_equal(PROCESSORS("0::/\n", V2("", "100000 0\n")), LONG_MAX);
    assert_int_equal(PROCESSORS("0::/\n", V2("", "100000")), LONG_MAX);
    assert_int_equal(PROCESSORS("3:cpuset:/\n2:cpuacct:/\n", V1("", "100000\n")), LONG_MAX);
    assert_int_equal(PROCESSORS("\nnonsense\n1:cpu\n", V1("", "100000\n")), LONG_MAX);
    assert_int_equal(processors_with((mock_file[]){{0}}), LONG_MAX);
}

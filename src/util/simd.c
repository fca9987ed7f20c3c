#include "util/base.h"

/* Lane n joins in front of the higher members, so the lowest ends up first. */
#define JOIN(set, n, higher) (((higher) << ((set) >> (n)&1) * 4) | ((set) >> (n)&1) * (n))
#define MEMBERS(s) JOIN(s, 0, JOIN(s, 1, JOIN(s, 2, JOIN(s, 3, JOIN(s, 4, JOIN(s, 5, JOIN(s, 6, JOIN(s, 7, 0u))))))))
#define SETS_4(first) MEMBERS(first), MEMBERS((first) + 1), MEMBERS((first) + 2), MEMBERS((first) + 3)
#define SETS_16(first) SETS_4(first), SETS_4((first) + 4), SETS_4((first) + 8), SETS_4((first) + 12)
#define SETS_64(first) SETS_16(first), SETS_16((first) + 16), SETS_16((first) + 32), SETS_16((first) + 48)

const uint32_t util_simd_members[256] = {SETS_64(0), SETS_64(64), SETS_64(128), SETS_64(192)};

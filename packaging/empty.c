/* An alias has no code: only a name, and the library that it depends on. */
typedef int nothing;

/* Stands in for libFuzzer in an ordinary build: runs each file that is named. */
#include "fuzz/fuzz.h"

#include <stdio.h>

int main(int count, char **paths) {
    static uint8_t input[1 << 20];
    for (int i = 1; i < count; i++) {
        FILE *file = fopen(paths[i], "rb");
        if (!file) {
            perror(paths[i]);
            return 1;
        }
        size_t size = fread(input, 1, sizeof input, file);
        fclose(file);
        fprintf(stderr, "%s\n", paths[i]);
        LLVMFuzzerTestOneInput(input, size);
    }
    return 0;
}

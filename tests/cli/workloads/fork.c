/* fork BYTES < writes: fills so many bytes of memory, forks, and makes each write, given as an offset and a length.
 * Prints the bytes of the pages that the system copied. */

#define _DEFAULT_SOURCE
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* In /proc/self/pagemap, the bit of a page that no other process shares. */
#define EXCLUSIVE (UINT64_C(1) << 56)

static void require(int holds, const char *what) {
    if (!holds) {
        perror(what);
        exit(1);
    }
}

int main(int count, char **arguments) {
    require(count == 2, "arguments");
    size_t bytes = strtoul(arguments[1], NULL, 10), page = (size_t)sysconf(_SC_PAGESIZE);
    char *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(memory != MAP_FAILED, "mmap");
    /* This fails only where there are no huge pages. */
    madvise(memory, bytes, MADV_NOHUGEPAGE);
    memset(memory, 1, bytes);

    int ends[2];
    require(pipe(ends) == 0, "pipe");
    pid_t child = fork();
    require(child >= 0, "fork");
    if (child == 0) {
        /* It shares the memory until the parent closes the pipe. */
        char byte;
        close(ends[1]);
        _exit(read(ends[0], &byte, 1) != 0);
    }

    size_t offset, length, copied = 0;
    while (scanf("%zu %zu", &offset, &length) == 2) {
        memset(memory + offset, 2, length);
    }
    int map = open("/proc/self/pagemap", O_RDONLY);
    for (offset = 0; offset < bytes; offset += page) {
        uint64_t entry;
        off_t place = (off_t)((uintptr_t)(memory + offset) / page * sizeof entry);
        require(pread(map, &entry, sizeof entry, place) == sizeof entry, "pagemap");
        copied += entry & EXCLUSIVE ? page : 0;
    }
    close(ends[1]);
    waitpid(child, NULL, 0);
    printf("%zu\n", copied);
    return 0;
}

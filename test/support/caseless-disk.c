// Loaded with LD_PRELOAD, this makes Linux find a file under any case of its name, as macOS and Windows do.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>

typedef long (*Call)(long, long, long, long, long, long, long);
#define REAL(name) ((Call)dlsym(RTLD_NEXT, name))

/** Returns the path as the disk spells it. The last part stays as it is if `keep_last` is set. */
static long spelled(long given, char *path, int keep_last) {
  if (!given || strlen((char *)given) > 4000) return given;
  int error = errno;
  strcpy(path, (char *)given);
  for (char *part = path, *end; *part; part = *end ? end + 1 : end) {
    end = strchrnul(part, '/');
    char after = *end, folder[4096] = ".";
    if (keep_last && !after) break;
    *end = 0;
    if (*part && REAL("syscall")(SYS_faccessat, AT_FDCWD, (long)path, 0, 0, 0, 0) != 0) {
      if (part > path) folder[part - path] = 0, memcpy(folder, path, part - path);
      DIR *dir = (DIR *)REAL("opendir")((long)folder, 0, 0, 0, 0, 0, 0);
      for (struct dirent *entry; dir && (entry = readdir(dir));)
        if (strcasecmp(entry->d_name, part) == 0) memcpy(part, entry->d_name, end - part);
      if (dir) closedir(dir);
    }
    *end = after;
  }
  errno = error;
  return (long)path;
}

#define FOLD(name, first, second)                                        \
  long fold_##name(long a, long b, long c, long d, long e) __asm__(#name); \
  long fold_##name(long a, long b, long c, long d, long e) {             \
    char one[4096], two[4096];                                           \
    (void)one, (void)two;                                                \
    return REAL(#name)(first, second, c, d, e, 0, 0);                    \
  }
#define FIRST(name) FOLD(name, spelled(a, one, 0), b)
#define SECOND(name) FOLD(name, a, (int)a == AT_FDCWD ? spelled(b, two, 0) : b)

FIRST(open) FIRST(open64) FIRST(fopen) FIRST(fopen64) FIRST(stat) FIRST(stat64) FIRST(lstat) FIRST(lstat64)
FIRST(access) FIRST(unlink) FIRST(rmdir) FIRST(mkdir) FIRST(chmod) FIRST(readlink) FIRST(opendir) FIRST(scandir64)
SECOND(openat) SECOND(openat64) SECOND(fstatat) SECOND(fstatat64) SECOND(statx)
FOLD(rename, spelled(a, one, 0), spelled(b, two, 1))

/** Node asks for a file's details this way. */
long fold_syscall(long, long, long, long, long, long, long) __asm__("syscall");
long fold_syscall(long number, long a, long b, long c, long d, long e, long f) {
  char path[4096];
  return REAL("syscall")(number, a, number == SYS_statx ? spelled(b, path, 0) : b, c, d, e, f);
}

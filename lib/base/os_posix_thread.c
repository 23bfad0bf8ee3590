/* Threads on POSIX systems. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for affinities */
#include "base/os.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

unsigned sct_os_core_count(void) {
    long count = 0;
#ifdef CPU_COUNT /* a CI job may be limited to a few cores of many */
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) count = CPU_COUNT(&allowed);
#endif
    if (count == 0) count = sysconf(_SC_NPROCESSORS_ONLN);
    return count < 1 ? 1 : count > SCT_OS_MAX_THREADS ? SCT_OS_MAX_THREADS : (unsigned)count;
}

typedef struct thread {
    pthread_t handle;
    bool started;
    void (*work)(void *);
    void *context;
} thread;

static void *thread_main(void *argument) {
    const thread *t = argument;
    t->work(t->context);
    return NULL;
}

/* Linux may queue a new thread behind its maker for milliseconds, while another core idles. So it is started
 * on the other cores, and then set free. */
static bool start_elsewhere(thread *t, pthread_attr_t *attributes) {
#ifdef __GLIBC__
    cpu_set_t allowed, others;
    int here = sched_getcpu();
    if (here < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return false;
    others = allowed;
    CPU_CLR((size_t)here, &others);
    if (CPU_COUNT(&others) == 0 || pthread_attr_setaffinity_np(attributes, sizeof others, &others) != 0)
        return false;
    bool started = pthread_create(&t->handle, attributes, thread_main, t) == 0;
    if (started) (void)pthread_setaffinity_np(t->handle, sizeof allowed, &allowed);
    return started;
#else
    (void)t, (void)attributes;
    return false;
#endif
}

static bool start_anywhere(thread *t, pthread_attr_t *attributes) {
    return pthread_create(&t->handle, attributes, thread_main, t) == 0;
}

static bool start(thread *t, bool (*way)(thread *, pthread_attr_t *)) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return false;
    pthread_attr_setstacksize(&attributes, SCT_OS_STACK_BYTES);
    bool started = way(t, &attributes);
    pthread_attr_destroy(&attributes);
    return started;
}

void sct_os_run_threads(void (*work)(void *context), void *const *contexts, unsigned count) {
    thread threads[SCT_OS_MAX_THREADS];
    for (unsigned i = 0; i < count; i++) {
        threads[i] = (thread){ .work = work, .context = contexts[i] };
        threads[i].started =
            i > 0 && (start(&threads[i], start_elsewhere) || start(&threads[i], start_anywhere));
    }
    for (unsigned i = 0; i < count; i++) {
        if (threads[i].started)
            pthread_join(threads[i].handle, NULL);
        else
            work(contexts[i]);
    }
}

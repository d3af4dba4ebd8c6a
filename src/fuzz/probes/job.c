#include "fuzz/probes/job.h"

#include "base/interrupt.h"

#define FIRST_PAUSE (20 * MILLISECOND)
#define LONGEST_PAUSE (700 * MILLISECOND)

static bool was_deferred(const Trial *trial) {
    return trial->result && trial->result->last.status == 202;
}

const StepResult *job_await(Trial *trial, const StepResult *read, ExtraRole role) {
    Target *target = trial->target;
    for (Duration pause = FIRST_PAUSE; was_deferred(trial) && !target->has_slow_jobs &&
                                       answer_is_pending(trial->arena, read->last.body);
         pause *= 2) {
        const StepResult *next =
            pause <= LONGEST_PAUSE && interrupt_sleep(pause, 0)
                ? trial_send_extra(trial, read->step, (StepOptions){.no_assertions = true}, role)
                : NULL;
        target->has_slow_jobs = !next;
        read = next ? next : read;
    }
    return read;
}

bool job_has_failed(const Trial *trial, const StepResult *read, const Attempt *happy) {
    return was_deferred(trial) && answer_has_failed(trial->arena, read->last.body) &&
           !answer_has_failed(trial->arena, happy->body);
}

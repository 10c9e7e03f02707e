package droidsweep.host.system.components;

import android.app.job.IJobService;
import android.app.job.JobInfo;
import android.app.job.JobParameters;
import android.app.job.JobWorkItem;
import android.content.Intent;
import android.os.Bundle;
import android.os.IBinder;
import android.os.PersistableBundle;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Call;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.Parcels;
import droidsweep.host.runtime.ProcessExit;
import droidsweep.host.runtime.Reflect;
import droidsweep.host.system.network.Connectivity;
import droidsweep.host.time.Clock;
import droidsweep.host.time.Timers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/**
 * One scheduled job, and its runs. The phone is always charged and in use, so only time and the network hold it back.
 */
final class Job {
    final String namespace;
    final JobInfo info;
    final Deque<JobWorkItem> waiting = new ArrayDeque<>();
    private final List<JobWorkItem> taken = new ArrayList<>();
    private final Runnable check = this::startIfReady;
    private long earliest;
    private long deadline;
    private int failures;
    private int lastWorkId;
    /** Null unless it runs. */
    private Runnable unbind;

    private JobParameters parameters;
    private IJobService service;

    Job(String namespace, JobInfo info) {
        this.namespace = namespace;
        this.info = info;
    }

    void schedule() {
        if (info.isPeriodic()) await(info.getIntervalMillis() - info.getFlexMillis(), -1);
        else await(info.getMinLatencyMillis(), info.hasLateConstraint() ? info.getMaxExecutionDelayMillis() : -1);
    }

    void enqueue(JobWorkItem work) {
        work.setWorkId(++lastWorkId);
        waiting.add(work);
    }

    /** If nothing but the time changes. */
    long nextStart() {
        boolean blocked = info.isRequireDeviceIdle()
                || info.getTriggerContentUris() != null
                || info.getRequiredNetwork() != null && !Connectivity.isConnected();
        return unbind != null ? Clock.NEVER : blocked ? Math.max(earliest, deadline) : earliest;
    }

    void startIfReady() {
        boolean late = Clock.now() >= deadline;
        if (Clock.now() < nextStart()) return;
        JobParameters run = parameters = parameters(late);
        unbind = Services.bindForSystem(new Intent().setComponent(info.getService()), binder -> {
            if (parameters != run) return;
            service = IJobService.Stub.asInterface(binder);
            Reflect.call(service, "startJob", run);
        });
    }

    void cancel() {
        Timers.cancel(check);
        if (service != null) Reflect.call(service, "stopJob", parameters);
        endRun();
    }

    /** Departure: a job that was cut off by a crash is dropped, so that one fault is one report. */
    void processEnded() {
        if (unbind == null) return;
        unbind = null;
        finish(!ProcessExit.isPending());
    }

    private void await(long delayMillis, long deadlineMillis) {
        earliest = Clock.afterMillis(delayMillis);
        deadline = deadlineMillis < 0 ? Clock.NEVER : Clock.afterMillis(deadlineMillis);
        Timers.cancel(check);
        Timers.after(delayMillis, check);
        if (deadlineMillis >= 0) Timers.after(deadlineMillis, check);
    }

    private void finish(boolean again) {
        endRun();
        Timers.cancel(check);
        if (again) {
            failures++;
            boolean linear = info.getBackoffPolicy() == JobInfo.BACKOFF_POLICY_LINEAR;
            await(info.getInitialBackoffMillis() * (linear ? failures : 1L << Math.min(failures - 1, 20)), -1);
        } else if (info.isPeriodic()) {
            await(info.getIntervalMillis(), -1);
        } else {
            Jobs.forget(this);
        }
    }

    private void endRun() {
        if (unbind != null) unbind.run();
        unbind = null;
        service = null;
        parameters = null;
        for (int i = taken.size() - 1; i >= 0; i--) waiting.addFirst(taken.remove(i));
    }

    private JobParameters parameters(boolean late) {
        Binders.Service callback = new Binders.Service("android.app.job.IJobCallback");
        IBinder token = callback.binder();
        Predicate<Call> current = call -> parameters != null && Reflect.get(parameters, "callback") == token;
        callback.run("acknowledgeStartMessage", call -> {
                    if (current.test(call) && !call.<Boolean>arg(1)) finish(false);
                })
                .run("jobFinished", call -> {
                    if (current.test(call)) finish(call.arg(1));
                })
                .on("dequeueWork", call -> current.test(call) ? dequeue() : null)
                .on(
                        "completeWork",
                        call -> !current.test(call) || taken.removeIf(work -> work.getWorkId() == call.flags(1)));
        PersistableBundle extras = new PersistableBundle(info.getExtras());
        Bundle passing = Parcels.copy(info.getTransientExtras());
        return Framework.API >= 34
                ? new JobParameters(
                        token, namespace, info.getId(), extras, passing, null, 0, late, false, false, null, null, null)
                : Reflect.make(
                        JobParameters.class, token, info.getId(), extras, passing, null, 0, late, null, null, null);
    }

    private JobWorkItem dequeue() {
        JobWorkItem work = waiting.poll();
        if (work == null) {
            if (taken.isEmpty()) finish(false);
            return null;
        }
        work.bumpDeliveryCount();
        taken.add(work);
        return work;
    }
}

package droidsweep.host.system.components;

import android.app.job.JobInfo;
import android.app.job.JobScheduler;
import android.app.job.JobService;
import android.app.job.JobWorkItem;
import android.content.pm.ParceledListSlice;
import android.content.pm.ServiceInfo;
import droidsweep.host.packages.InstalledApp;
import droidsweep.host.packages.PackageService;
import droidsweep.host.runtime.Binders;
import droidsweep.host.runtime.Events;
import droidsweep.host.runtime.Framework;
import droidsweep.host.runtime.Parcels;
import droidsweep.host.runtime.Patches;
import droidsweep.host.runtime.PlatformExceptions;
import droidsweep.host.system.network.Connectivity;
import droidsweep.host.system.permissions.Permissions;
import droidsweep.host.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** The job scheduler behind its binder interface. */
public final class Jobs {
    private static final List<Job> jobs = new CopyOnWriteArrayList<>();

    private Jobs() {}

    public static void install() {
        Patches.useRealCode("android.app.job.*", "android.app.JobSchedulerImpl");
        Binders.service("jobscheduler", "android.app.job.IJobScheduler")
                .on(
                        "schedule enqueue",
                        call -> schedule(
                                call.first(String.class), call.first(JobInfo.class), call.first(JobWorkItem.class)))
                .run("cancel", call -> cancel(find(call.first(String.class), call.first(int.class))))
                .run("cancelAll", call -> jobs.forEach(Jobs::cancel))
                .run("cancelAllInNamespace", call -> in(call.arg(0)).forEach(Jobs::cancel))
                .on("getPendingJob", call -> {
                    Job job = find(call.first(String.class), call.first(int.class));
                    return job == null ? null : job.info;
                })
                .on("getAllPendingJobsInNamespace", call -> PackageService.slice(infos(call.arg(0))))
                .on("getAllPendingJobs", call -> Framework.API >= 34 ? byNamespace() : infos(null));
        Connectivity.onChange(() -> jobs.forEach(Job::startIfReady));
        Events.PROCESS_END.add(() -> jobs.forEach(Job::processEnded));
        Events.FORCE_STOP.add(() -> jobs.forEach(Jobs::cancel));
        Events.WIPE.add(jobs::clear);
    }

    static long next() {
        return jobs.stream().mapToLong(Job::nextStart).min().orElse(Clock.NEVER);
    }

    static void forget(Job job) {
        jobs.remove(job);
    }

    private static int schedule(String namespace, JobInfo info, JobWorkItem work) {
        check(info);
        Job job = find(namespace, info.getId());
        if (job == null || work == null) {
            cancel(job);
            job = new Job(namespace, info);
            jobs.add(job);
            job.schedule();
        }
        if (work != null) job.enqueue(new JobWorkItem(Parcels.copy(work.getIntent())));
        return JobScheduler.RESULT_SUCCESS;
    }

    private static void check(JobInfo job) {
        ServiceInfo service = InstalledApp.find(InstalledApp.manifest().services, job.getService(), 0);
        String fault = null;
        if (service == null) {
            fault = "No such service " + job.getService();
        } else if (!JobService.PERMISSION_BIND.equals(service.permission)) {
            fault = "Scheduled service " + job.getService()
                    + " does not require android.permission.BIND_JOB_SERVICE permission";
        } else if (job.isPersisted() && !Permissions.has("RECEIVE_BOOT_COMPLETED")) {
            fault = "Error: requested job be persisted without holding RECEIVE_BOOT_COMPLETED permission.";
        }
        if (fault != null) throw PlatformExceptions.mark(new IllegalArgumentException(fault));
    }

    private static void cancel(Job job) {
        if (jobs.remove(job)) job.cancel();
    }

    private static Job find(String namespace, int id) {
        return in(namespace).filter(job -> job.info.getId() == id).findFirst().orElse(null);
    }

    private static Stream<Job> in(String namespace) {
        return jobs.stream().filter(job -> Objects.equals(job.namespace, namespace));
    }

    private static List<JobInfo> infos(String namespace) {
        return new ArrayList<>(in(namespace).map(job -> job.info).toList());
    }

    private static Map<String, ParceledListSlice<JobInfo>> byNamespace() {
        Map<String, ParceledListSlice<JobInfo>> all = new HashMap<>();
        for (Job job : jobs) all.computeIfAbsent(job.namespace, namespace -> PackageService.slice(infos(namespace)));
        return all;
    }
}

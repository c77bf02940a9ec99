package dev.asobi.spring.client.internal;

import dev.asobi.spring.support.internal.ElasticPool;
import dev.asobi.spring.support.internal.TimerThread;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.springframework.core.task.VirtualThreadTaskExecutor;

/** The threads that all clients share. The pools are separate so that none can starve what it waits for. */
public final class ClientThreads implements AutoCloseable {

    private static final int SIGN_IN_THREADS = 16;

    private final TimerThread timer = new TimerThread();

    private final List<ElasticPool> pools = new ArrayList<>();

    private final Executor lanes;

    private final Executor futures;

    private final Executor calls;

    private final Executor signIns;

    private final Executor dials;

    public ClientThreads(int maxThreads, boolean virtual) {
        int cores = Runtime.getRuntime().availableProcessors();
        this.lanes = virtual
                ? new VirtualThreadTaskExecutor("asobi-lane-")
                : owned(ElasticPool.batching("asobi-lane-", cores, maxThreads, this.timer));
        this.futures = virtual
                ? new VirtualThreadTaskExecutor("asobi-future-")
                : pool("asobi-future-", 2, Math.max(2, maxThreads));
        this.calls = virtual
                ? new VirtualThreadTaskExecutor("asobi-call-")
                : pool("asobi-call-", 4, Math.max(4, maxThreads));
        this.signIns = pool("asobi-sign-in-", 2, SIGN_IN_THREADS);
        this.dials = pool("asobi-dial-", 1, SIGN_IN_THREADS);
    }

    private Executor pool(String name, int base, int max) {
        return owned(new ElasticPool(name, base, max, this.timer));
    }

    private Executor owned(ElasticPool pool) {
        this.pools.add(pool);
        return pool;
    }

    public TimerThread timer() {
        return this.timer;
    }

    /** Returns where listeners run. */
    public Executor lanes() {
        return this.lanes;
    }

    /** Returns where users' futures complete. */
    public Executor futures() {
        return this.futures;
    }

    /** Returns where HTTP calls that return a future block. */
    public Executor calls() {
        return this.calls;
    }

    /** Returns where opening a socket blocks. Behind a fleet's sign-ins, it would run out of time before it began. */
    public Executor dials() {
        return this.dials;
    }

    /** Returns where signing in blocks. */
    public Executor signIns() {
        return this.signIns;
    }

    @Override
    public void close() {
        this.pools.forEach(ElasticPool::close);
        this.timer.close();
    }
}

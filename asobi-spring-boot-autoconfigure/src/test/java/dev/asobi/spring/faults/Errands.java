package dev.asobi.spring.faults;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiErrorHandler;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.test.RpcCall;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;

/** The calls that the bots make, and the ledger of what became of them. */
class Errands implements AsobiErrorHandler {

    final LongAdder entityEvents = new LongAdder();

    final AtomicInteger started = new AtomicInteger();

    final AtomicInteger finished = new AtomicInteger();

    final AtomicInteger failed = new AtomicInteger();

    final List<Throwable> unexpected = new CopyOnWriteArrayList<>();

    final List<Integer> ranTwice = new CopyOnWriteArrayList<>();

    private final BitSet ran = new BitSet();

    private final BitSet saidNotRun = new BitSet();

    volatile boolean resting;

    void run(AsobiClient bot, Random random) {
        int id = this.started.incrementAndGet();
        Map<String, Integer> params = Map.of("id", id);
        CompletableFuture<?> errand = switch (random.nextInt(4)) {
            case 0 -> bot.rpc("ledger.note", params, Void.class);
            case 1 ->
                CompletableFuture.runAsync(
                        () -> bot.api().rpc("ledger.note", params), ((DefaultAsobiClient) bot).blockingExecutor());
            case 2 -> bot.world().list();
            default -> bot.presence("errand " + id);
        };
        errand.whenComplete((result, failure) -> {
            if (failure != null) {
                failed(id, (failure instanceof CompletionException) ? failure.getCause() : failure);
            }
            this.finished.incrementAndGet();
        });
    }

    private synchronized void failed(int id, Throwable failure) {
        this.failed.incrementAndGet();
        if (!(failure instanceof AsobiException)) {
            this.unexpected.add(failure);
        }
        if ((failure instanceof AsobiConnectionException lost && !lost.mayHaveRun())
                || (failure instanceof AsobiTimeoutException late && !late.mayHaveRun())) {
            this.saidNotRun.set(id);
        }
    }

    /** The server's side of the RPC. */
    synchronized Object note(RpcCall call) {
        int id = call.params().path("id").asInt();
        if (this.ran.get(id)) {
            this.ranTwice.add(id);
        }
        this.ran.set(id);
        return Map.of();
    }

    synchronized int rpcsRun() {
        return this.ran.cardinality();
    }

    synchronized List<Integer> ranThoughSaidNotTo() {
        return this.saidNotRun.stream().filter(this.ran::get).boxed().toList();
    }

    @Override
    public void handle(AsobiClient client, String topic, Throwable failure) {
        this.unexpected.add(failure);
    }
}

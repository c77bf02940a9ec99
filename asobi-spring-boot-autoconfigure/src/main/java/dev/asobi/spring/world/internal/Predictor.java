package dev.asobi.spring.world.internal;

import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.world.Prediction;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Replays unacknowledged inputs on the server's entity. Safe on any thread if its basis is.
 *
 * @param <I> the inputs that it replays; others are skipped
 */
public final class Predictor<I> implements Prediction {

    private final Class<I> type;

    private final BiFunction<GameEntity, I, GameEntity> step;

    private final Supplier<Basis> basis;

    private final Consumer<Prediction> onClose;

    private final AtomicBoolean closed = new AtomicBoolean();

    public Predictor(
            Class<I> type,
            BiFunction<GameEntity, I, GameEntity> step,
            Supplier<Basis> basis,
            Consumer<Prediction> onClose) {
        this.type = type;
        this.step = step;
        this.basis = basis;
        this.onClose = onClose;
    }

    @Override
    public Optional<GameEntity> self() {
        Basis basis = this.basis.get();
        GameEntity self = basis.self();
        if (self == null) {
            return Optional.empty();
        }
        for (Object input : basis.inputs()) {
            if (this.type.isInstance(input)) {
                self = Objects.requireNonNull(
                        this.step.apply(self, this.type.cast(input)), "The prediction's step returned null");
            }
        }
        return Optional.of(self);
    }

    @Override
    public int pending() {
        return (int)
                this.basis.get().inputs().stream().filter(this.type::isInstance).count();
    }

    @Override
    public void close() {
        if (this.closed.compareAndSet(false, true)) {
            this.onClose.accept(this);
        }
    }

    /** The server's entity, and the inputs that it does not reflect yet, oldest first. */
    public record Basis(@Nullable GameEntity self, List<Object> inputs) {}
}

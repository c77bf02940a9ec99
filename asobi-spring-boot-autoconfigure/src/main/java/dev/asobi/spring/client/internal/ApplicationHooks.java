package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.AsobiErrorHandler;
import dev.asobi.spring.client.AsobiFrameTap;
import dev.asobi.spring.client.AsobiStateEvent;
import dev.asobi.spring.support.internal.ClientMeters;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where clients report to the application.
 *
 * @param errorHandler supplies the application's handler, or {@code null} to have failures logged
 * @param unhandledFailures hears of each failure of the application's code that is only logged, so that a test can fail
 * @param taps supplies the frame taps; {@code null} when there is none
 */
public record ApplicationHooks(
        Supplier<@Nullable AsobiErrorHandler> errorHandler,
        BiConsumer<String, Throwable> unhandledFailures,
        Consumer<AsobiStateEvent> events,
        ClientMeters.Factory observers,
        ObservationRegistry observations,
        @Nullable Supplier<List<AsobiFrameTap>> taps) {}

package dev.asobi.spring.http.internal.wire;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A partial update, in which a field that is left out differs from one that is null. */
public interface Changes {

    /** {@return the fields that were set, by the server's names} */
    Map<String, @Nullable Object> changes();
}

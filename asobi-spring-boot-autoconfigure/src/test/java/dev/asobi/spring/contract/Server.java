package dev.asobi.spring.contract;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A server under test.
 *
 * @param url its address
 * @param opsSecret its ops secret, if that is known
 * @param mayLack the features whose absence skips a test; the absence of any other fails it
 * @param properties what else the application needs to suit it
 */
record Server(String url, @Nullable String opsSecret, Set<Feature> mayLack, List<String> properties) {

    @Override
    public String toString() {
        return this.url;
    }
}

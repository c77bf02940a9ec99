package dev.asobi.spring.http.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class SegmentsTests {

    @Property(seed = "4", tries = 2000)
    void anyNameIsOnePlainSegmentThatDecodesToIt(@ForAll("names") String name) {
        String segment = Segments.encode("name", name);
        URI uri = URI.create("/storage/" + segment);
        assertThat(uri.normalize().getRawPath().split("/", -1)).containsExactly("", "storage", segment);
        assertThat(uri.getPath()).isNotIn("/storage/.", "/storage/..");
        assertThat(Segments.decode(segment)).isEqualTo(name);
    }

    @Provide
    Arbitrary<String> names() {
        return Arbitraries.of(
                        ".", "..", "/", "\\", "?", "#", "%", "%2F", "%7E", "~", " ", ";", ":", "+", "a", "\n", "\0",
                        "遊", "🎮")
                .list()
                .ofMinSize(1)
                .ofMaxSize(6)
                .map((parts) -> String.join("", parts));
    }
}

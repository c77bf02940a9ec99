package dev.asobi.spring.ops;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a server is made of. */
public record ServerFeatures(Part core, List<Part> extensions) {

    /** Returns whether an extension is installed. */
    public boolean hasExtension(String name) {
        return this.extensions.stream().anyMatch((extension) -> extension.name().equals(name));
    }

    /** The core, or an extension. */
    public record Part(String name, @Nullable String version, List<Capability> capabilities) {}

    /** Something that a part can do, and whether it is set up to. */
    public record Capability(String name, boolean enabled) {}
}

package dev.asobi.spring.auth;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.CopyOption;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Optional;
import org.springframework.util.Assert;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** A small, versioned JSON file that only its owner can read and that is never seen half written. */
record SecretFile(Path path) {

    private static final int VERSION = 1;

    private static final int MAX_BYTES = 64 * 1024;

    private static final JsonMapper JSON = new JsonMapper();

    SecretFile {
        path = path.toAbsolutePath();
    }

    static ObjectNode newContent() {
        return JSON.createObjectNode().put("version", VERSION);
    }

    /**
     * Returns the content, or nothing if there is no file.
     *
     * @throws IllegalArgumentException if the content is unusable, with a message that quotes none of it
     */
    Optional<JsonNode> read() {
        JsonNode content;
        try (InputStream in = Files.newInputStream(this.path)) {
            content = JSON.readTree(in.readNBytes(MAX_BYTES));
        } catch (NoSuchFileException ex) {
            return Optional.empty();
        } catch (IOException ex) {
            throw failure("read", ex);
        } catch (JacksonException ex) {
            // Without its cause, whose message quotes the file.
            throw new IllegalArgumentException("It is not JSON");
        }
        int version = content.path("version").intValue(0);
        Assert.isTrue(version <= VERSION, () -> "It has version " + version + ", from a newer release");
        Assert.isTrue(version == VERSION, "It has no version");
        return Optional.of(content);
    }

    void replace(JsonNode content) {
        write(content, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Writes the file unless there is one. */
    void create(JsonNode content) {
        try {
            write(content);
        } catch (UncheckedIOException ex) {
            if (!Files.exists(this.path)) {
                throw ex;
            }
        }
    }

    void delete() {
        try {
            Files.deleteIfExists(this.path);
        } catch (IOException ex) {
            throw failure("delete", ex);
        }
    }

    private void write(JsonNode content, CopyOption... options) {
        try {
            // On POSIX systems a temporary file is its owner's alone from the start.
            Path draft = Files.createTempFile(directory(), ".asobi-", ".tmp");
            try {
                Files.writeString(draft, content + "\n", StandardOpenOption.WRITE, StandardOpenOption.DSYNC);
                Files.move(draft, this.path, options);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException ex) {
            throw failure("write", ex);
        }
    }

    private Path directory() throws IOException {
        Path directory = Objects.requireNonNull(this.path.getParent());
        if (Files.isDirectory(directory)) {
            return directory;
        }
        return directory.getFileSystem().supportedFileAttributeViews().contains("posix")
                ? Files.createDirectories(
                        directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")))
                : Files.createDirectories(directory);
    }

    private UncheckedIOException failure(String action, IOException cause) {
        return new UncheckedIOException("Cannot " + action + " " + this.path + ": " + cause, cause);
    }

    @Override
    public String toString() {
        return this.path.toString();
    }
}

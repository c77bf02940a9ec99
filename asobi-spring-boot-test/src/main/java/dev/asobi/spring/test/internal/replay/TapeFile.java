package dev.asobi.spring.test.internal.replay;

import dev.asobi.spring.test.internal.net.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A tape, read and checked whole, so that none fails halfway through its replay. */
public final class TapeFile {

    private static final int VERSION = 1;

    private static final long MAX_BYTES = 256L << 20;

    final List<TapeLine> lines = new ArrayList<>();

    final Path path;

    private String client = "";

    private TapeFile(Path path) {
        this.path = path;
    }

    /** Reads a tape, or throws an {@link IllegalArgumentException} that names the line at fault. */
    public static TapeFile read(Path path) {
        if (!Files.isRegularFile(path)) {
            throw new IllegalArgumentException("There is no tape at " + path.toAbsolutePath());
        }
        try {
            if (Files.size(path) > MAX_BYTES) {
                throw new IllegalArgumentException(path + " is larger than the limit of 256 MB");
            }
            TapeFile tape = new TapeFile(path);
            // One character for each byte, so that frames go out as they came.
            tape.read(Files.readAllLines(path, StandardCharsets.ISO_8859_1));
            return tape;
        } catch (IOException ex) {
            throw new UncheckedIOException("Cannot read the tape " + path, ex);
        }
    }

    private void read(List<String> texts) {
        readVersion(Json.parse(bytes(texts.isEmpty() ? "" : texts.get(0))));
        for (int number = 2; number <= texts.size(); number++) {
            if (!texts.get(number - 1).isBlank()) {
                readLine(number, bytes(texts.get(number - 1)), number == texts.size());
            }
        }
        if (!hasEnded()) {
            throw fault(texts.size(), "the tape is cut off after this line, with no \"end of tape\"");
        }
        // A replay of nothing would pass any check.
        if (this.lines.stream().noneMatch(TapeLine::isReceived)) {
            throw fault(
                    last().number(),
                    "the tape ends before its client has heard any frame, so there is nothing to replay");
        }
    }

    private void readVersion(JsonNode first) {
        JsonNode version = first.path("asobi_tape");
        if (version.isMissingNode() || !first.path("client").isString()) {
            throw fault(1, "this is not a tape, which begins {\"asobi_tape\":1,\"client\":...}");
        }
        if (!version.toString().equals(String.valueOf(VERSION))) {
            throw fault(1, "the tape has version " + version + ", and this release reads version " + VERSION);
        }
        this.client = first.path("client").asString();
    }

    private void readLine(int number, byte[] text, boolean isLast) {
        JsonNode json = Json.parse(text);
        if (hasEnded()) {
            throw fault(number, "it follows the end of the tape");
        }
        if (!json.isObject()) {
            throw fault(number, "it is not a JSON object" + (isLast ? ", so the tape may be cut off within it" : ""));
        }
        TapeLine line;
        try {
            line = TapeLine.of(number, json, text);
        } catch (IllegalArgumentException ex) {
            throw fault(number, String.valueOf(ex.getMessage()));
        }
        if (!this.lines.isEmpty() && line.millis() < last().millis()) {
            throw fault(number, "its \"ms\" is earlier than that of the line before");
        }
        this.lines.add(line);
    }

    private boolean hasEnded() {
        return !this.lines.isEmpty() && last().kind() == TapeLine.Kind.END;
    }

    private IllegalArgumentException fault(int line, String problem) {
        return new IllegalArgumentException(this.path + ", line " + line + ": " + problem);
    }

    private static byte[] bytes(String line) {
        return line.getBytes(StandardCharsets.ISO_8859_1);
    }

    TapeLine last() {
        return this.lines.get(this.lines.size() - 1);
    }

    /** Returns the name of the client that recorded it. */
    public String client() {
        return this.client;
    }

    /** Says where a line is, for a message. */
    String locate(TapeLine line) {
        return this.path.getFileName() + ", line " + line.number() + " (" + line.millis() + " ms)";
    }
}

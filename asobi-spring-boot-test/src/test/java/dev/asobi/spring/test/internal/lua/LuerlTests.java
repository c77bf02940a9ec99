package dev.asobi.spring.test.internal.lua;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.test.internal.RawClient;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Holds the evaluator to what programs did in Asobi's sandbox. {@code fixtures/lua/README.md} describes the files. */
class LuerlTests {

    private static final Path FIXTURES = Path.of("..", "fixtures", "lua");

    @ParameterizedTest
    @ValueSource(strings = {"written.jsonl", "generated.jsonl"})
    void recordedProgramsAgree(String file) throws IOException {
        assertAgreement(FIXTURES.resolve(file));
    }

    @Test
    @EnabledIfSystemProperty(named = "asobi.lua-cases", matches = ".+")
    void programsFromAnotherFolderAgree() throws IOException {
        assertAgreement(Path.of(System.getProperty("asobi.lua-cases"), "snippets.jsonl"));
    }

    private static void assertAgreement(Path file) throws IOException {
        LuaFunction show = LuaFunction.compile("show.lua", Files.readAllBytes(FIXTURES.resolve("show.lua")));
        List<String> lines = Files.readAllLines(file);
        List<String> differences = new ArrayList<>();
        for (String line : lines) {
            JsonNode recorded = RawClient.json(line);
            String code = recorded.path("code").stringValue();
            String real = recorded.path("real").stringValue();
            String ours = run(show, code);
            if (real.startsWith("ERR") ? !ours.startsWith("ERR") : !ours.equals(real)) {
                differences.add("%n%s%n  real: %s%n  ours: %s".formatted(code, real, ours));
            }
        }
        assertThat(lines).isNotEmpty();
        assertThat(differences)
                .withFailMessage("%d differ: %s", differences.size(), differences)
                .isEmpty();
    }

    private static String run(LuaFunction show, String code) {
        LuaVm vm = new LuaVm(new LuaVm.Environment(new SplittableRandom(1), () -> 0, () -> 0, (name) -> show));
        String source = "require('show') return show((function() " + code + "\nend)())";
        try {
            LuaFunction program = LuaFunction.compile("test.lua", source.getBytes(StandardCharsets.UTF_8));
            return "OK " + vm.call(program, 500 * Budget.REDUCTIONS_PER_MILLI, Budget.HEAP_WORDS)[0];
        } catch (LuaError error) {
            return "ERR " + error.getMessage();
        }
    }
}

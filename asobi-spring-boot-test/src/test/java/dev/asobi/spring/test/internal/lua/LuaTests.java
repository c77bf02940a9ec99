package dev.asobi.spring.test.internal.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.asobi.spring.test.internal.RawClient;
import java.nio.charset.StandardCharsets;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class LuaTests {

    private final LuaVm vm = new LuaVm(new LuaVm.Environment(
            new SplittableRandom(1), () -> 0, () -> 0, (name) -> compile("loads = (loads or 0) + 1")));

    /** Each row is what Asobi 0.97 broadcast for the expression. */
    @ParameterizedTest
    @CsvFileSource(resources = "/lua-expressions.tsv", delimiter = '\t', quoteCharacter = '`', commentCharacter = '@')
    void anExpressionIsWhatItIsOnTheRealServer(String expression, String json) {
        if (json.equals("error")) {
            assertThatExceptionOfType(LuaError.class).isThrownBy(() -> run("return " + expression));
        } else {
            assertThat(run("return " + expression)).isEqualTo(RawClient.json(json));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            local n = 0 repeat local done = n > 1 n = n + 1 until done return n                         | 3
            local n = 0 while true do n = n + 1 if n == 2 then break end end return n                   | 2
            for i = 1, 9 do for j = 1, 9 do if j == 2 then break end if i == 3 then return i end end end | 3
            local x = 1 do local x = x + 1 end return x                                                 | 1
            local x = 1 local function f() return function() x = x + 1 end end f()() return x           | 2
            local function f(a, ...) return { ... }, a end return { f(1, 2, 3) }                        | [[2,3],1]
            local function f() return 1, 2 end return { f(), (f()), f() }                               | [1,1,1,2]
            local t = { n = 1 } function t:add(k) return self.n + k end return t:add(2)                 | 3
            local t, i = {}, 1 i, t[i] = 2, 'a' return t                                                | ["a"]
            local t = { a = 1, b = 2, c = 3 } for k in pairs(t) do t[k] = nil end return t              | []
            if false then return 1 elseif nil then return 2 elseif 0 then return 3 else return 4 end    | 3
            local t = setmetatable({}, { __add = function() return 7 end }) return 1 + t                | 7
            local u = {} setmetatable({}, { __newindex = u }).k = 1 return u                            | {"k":1}
            local m = { __eq = function() return true end } return setmetatable({}, m) == setmetatable({}, m) | true
            require('m') return { require('m'), loads }                                                 | [true,1]
            math.randomseed(1) local a = math.random() math.randomseed(1) return a == math.random()     | false
            """)
    void aProgramRuns(String program, String json) {
        assertThat(run(program)).isEqualTo(RawClient.json(json));
    }

    @Test
    void aPatternThatBacktracksForEverIsStopped() {
        assertThatExceptionOfType(LuaError.class)
                .isThrownBy(() -> run("return ('a'):rep(60):find(('a*'):rep(20) .. 'b')"))
                .withMessageContaining("ran too long");
    }

    @Test
    void undoTakesBackEveryKindOfWrite() {
        run("local n = 1 t = { 3, 1, k = 1 } function read() return { n, t.k, #t, t[1], t.meta or 0 } end"
                + " function write() n, t.k = 2, nil table.insert(t, 0) table.sort(t)"
                + " setmetatable(t, { __index = { meta = 1, k = 5 } }) end return 0");
        assertThat(run("write() return read()")).hasToString("[2,5,3,0,1]");
        this.vm.undo();
        assertThat(run("return read()")).hasToString("[1,1,2,3,0]");
    }

    @Test
    void jsonLosesItsNullsAndEmptyObjects() {
        JsonNode json = RawClient.json("{\"a\":null,\"b\":{},\"c\":[1,2.0,\"é\"],\"d\":{\"e\":true}}");
        assertThat(LuaJson.toJson(LuaJson.toLua(this.vm, json), LuaJson::refuse))
                .hasToString("{\"a\":\"null\",\"b\":[],\"c\":[1,2.0,\"é\"],\"d\":{\"e\":true}}");
    }

    @Test
    void whatJsonCannotHoldIsNamed() {
        assertThatExceptionOfType(LuaError.class)
                .isThrownBy(() -> run("return { pairs }"))
                .withMessageContaining("function");
        assertThatExceptionOfType(LuaError.class)
                .isThrownBy(() -> run("local t = {} t.t = t return t"))
                .withMessageContaining("contains itself");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "local t = {} for i = 1, 20 do t = { t, t } end return t",
                "local s, t = ('x'):rep(1000000), {} for i = 1, 200 do t[i] = s end return t"
            })
    void aValueThatSharedPartsMakeHugeIsNotConverted(String program) {
        assertThatExceptionOfType(LuaError.class)
                .isThrownBy(() -> run(program))
                .withMessageContaining("more than 128 MiB");
    }

    private JsonNode run(String source) {
        return LuaJson.toJson(this.vm.call(compile(source), 1_000_000, Budget.HEAP_WORDS)[0], LuaJson::refuse);
    }

    private static LuaFunction compile(String source) {
        return LuaFunction.compile("test.lua", source.getBytes(StandardCharsets.UTF_8));
    }
}

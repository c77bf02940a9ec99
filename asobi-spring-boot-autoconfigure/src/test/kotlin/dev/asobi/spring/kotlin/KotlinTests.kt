package dev.asobi.spring.kotlin

import dev.asobi.spring.client.AsobiClient
import dev.asobi.spring.client.AsobiErrorHandler
import dev.asobi.spring.client.Clients
import dev.asobi.spring.extension.AsobiExtension
import dev.asobi.spring.extension.AsobiExtensions
import dev.asobi.spring.fleet.AsobiFleet
import dev.asobi.spring.fleet.AsobiFleets
import dev.asobi.spring.listener.AsobiBot
import dev.asobi.spring.listener.AsobiListener
import dev.asobi.spring.listener.AsobiScheduled
import dev.asobi.spring.protocol.AsobiRpcException
import dev.asobi.spring.protocol.DirectMessage
import dev.asobi.spring.test.ExtensionRefusal
import io.micrometer.observation.ObservationRegistry
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.GlobalScope
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.delay
import kotlinx.coroutines.future.await
import kotlinx.coroutines.future.future
import kotlinx.coroutines.withTimeoutOrNull
import org.assertj.core.api.Assertions.assertThat
import org.assertj.core.api.Assertions.assertThatThrownBy
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.extension.RegisterExtension
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.ValueSource
import org.slf4j.MDC
import java.io.IOException
import java.time.Duration
import java.util.concurrent.CopyOnWriteArrayList

@OptIn(kotlinx.coroutines.DelicateCoroutinesApi::class)
class KotlinTests {

    @JvmField
    @RegisterExtension
    val clients: Clients = Clients.inVirtualTime()

    private val server = clients.server()

    private lateinit var client: AsobiClient

    private lateinit var log: Log

    private fun start(bean: Class<*>, vararg properties: String) {
        client = clients.ready(listOf(Log::class.java, bean), *properties)
        log = clients.contextOf(client).getBean(Log::class.java)
    }

    private fun push(type: String, vararg payload: Pair<String, Any>) = server.push(client.playerId(), type, mapOf(*payload))

    /** Returns what is logged in that time. */
    private fun during(millis: Long): List<Any?> {
        server.advance(Duration.ofMillis(millis))
        return log.entries.toList().also { log.entries.clear() }
    }

    private fun call(block: suspend () -> Any?): Any? {
        val result = GlobalScope.future(Dispatchers.Unconfined) { block() }
        server.advanceUntil(result::isDone, Duration.ofSeconds(5))
        return result.get()
    }

    private fun fleet(): AsobiFleet = clients.contextOf(client).getBean(AsobiFleets::class.java).get("merchants")
        .also { it.awaitReady(Duration.ofMinutes(1)) }

    @ParameterizedTest
    @ValueSource(classes = [EchoOverHttp::class, EchoOverSocket::class])
    fun extensionMethodsSuspendAndSendPlainNamesAndValues(type: Class<out Echo>) {
        val echo = AsobiExtensions.bind(type, clients.ready())
        server.rpc("quests.echo") { it.params() }
        server.rpc("quests.level") { it.params() }
        server.rpc("quests.refuse") { throw ExtensionRefusal(409, "quests.taken", "Taken.") }
        val daily = QuestKey("daily")
        assertThat(call { echo.echo(daily) }).isEqualTo(Reward(daily, 1))
        assertThat(call { echo.twice(daily) }).isEqualTo(Reward(daily, 2))
        assertThat(call { echo.echo(Reward(daily, 3)) }).isEqualTo(mapOf("quest_key" to "daily", "times" to 3))
        assertThat(call { echo.echo() }).isEqualTo(Unit)
        assertThat(echo.level(Level(7))).isEqualTo(mapOf("at_least" to 7))
        assertThat(call { runCatching { echo.refuse() }.exceptionOrNull() }).isInstanceOf(AsobiRpcException::class.java)
    }

    @Test
    fun whatHasNoJsonFormFailsAtOnce() {
        val client = clients.ready()
        assertThatThrownBy { AsobiExtensions.bind(TakesDuration::class.java, client) }
            .hasMessageContaining("a kotlin.time.Duration has no JSON form")
        assertThatThrownBy { AsobiExtensions.bind(GivesResult::class.java, client) }
            .hasMessageContaining("its result cannot be a value class")
    }

    @Test
    fun aSuspendedListenerFreesTheLaneAndResumesOnItInVirtualTime() {
        start(Suspending::class.java)
        push("world.slow")
        push("world.quick")
        assertThat(during(999)).containsExactly("began", "quick")
        assertThat(during(1)).containsExactly("resumed on default in asobi.listener.call")
        assertThat(during(1000)).containsExactly("IOException in slow")
    }

    @Test
    fun defaultArgumentsFillWhatAnEventDoesNotSupply() {
        start(Defaults::class.java)
        push("world.reward", "quest_key" to "daily")
        push("module.event", "module" to "quests", "event" to "quests.level", "data" to 4)
        push("module.event", "module" to "quests", "event" to "quests.level")
        assertThat(during(10)).containsExactly("got ${Reward(QuestKey("daily"), 5)}", Level(4), Level(1))
    }

    @Test
    fun aSuspendedScheduleSkipsBeatsAndIsCancelledWithItsBot() {
        start(Sleeper::class.java, *ONE_BOT)
        val fleet = fleet()
        assertThat(during(5000)).containsExactly("0 slept for 3")
        fleet.resize(0)
        assertThat(during(1000)).containsExactly("cancelled", "destroyed")
    }

    @Test
    fun aShutdownWaitsForACoroutineAndCancelsItAtTheLimit() {
        start(Suspending::class.java)
        push("world.slow")
        assertThat(during(100)).containsExactly("began")
        clients.contextOf(client).close()
        // A test's work has 1.6 seconds, which is time for the delay and not for the timeout after it.
        assertThat(log.entries).hasSize(2).endsWith("AsobiException in slow")
    }

    @Test
    fun theManualsMerchantAnswers() {
        start(Merchant::class.java, *ONE_BOT)
        server.rpc("quests.claim") { mapOf("quest_key" to it.params().path("quest_key").asString(), "times" to 1) }
        val answers = Clients.heard(client, "dm.message", DirectMessage::class.java)
        client.chat().direct(fleet().bots()[0].playerId(), "daily")
        server.advance(Duration.ofSeconds(3))
        assertThat(answers.map { it.content() }).containsExactly("Claimed daily")
    }

    private companion object {
        val ONE_BOT = arrayOf("asobi.fleets.merchants.size=1", "asobi.fleets.merchants.secret=a-secret-that-is-long-enough")
    }
}

class Log : AsobiErrorHandler.Detailed {
    val entries = CopyOnWriteArrayList<Any?>()

    override fun handle(failure: AsobiErrorHandler.Failure) {
        entries += "${failure.cause().javaClass.simpleName} in ${failure.method()?.name}"
    }
}

@JvmInline
value class QuestKey(val text: String)

data class Reward(val questKey: QuestKey, val times: Int = 5)

@AsobiExtension("quests")
interface Quests {
    suspend fun claim(questKey: QuestKey, times: Int = 1): Reward
}

@AsobiBot("merchants")
class Merchant(private val me: AsobiClient) {
    private val quests = AsobiExtensions.bind(Quests::class.java, me)

    @AsobiListener("dm.message")
    suspend fun answer(question: DirectMessage) {
        val reward = quests.claim(QuestKey(question.content()))
        delay(2000)
        me.chat().direct(question.senderId(), "Claimed ${reward.questKey.text}").await()
    }
}

@JvmInline
value class Level(val number: Int)

interface Echo {
    suspend fun echo(questKey: QuestKey, times: Int = 1): Reward

    suspend fun echo(reward: Reward): Map<String, Any>

    suspend fun echo()

    suspend fun twice(questKey: QuestKey): Reward = echo(questKey, 2)

    suspend fun refuse()

    fun level(atLeast: Level?): Map<String, Any>
}

@AsobiExtension("quests")
interface EchoOverHttp : Echo

@AsobiExtension("quests", transport = AsobiExtension.Transport.SOCKET)
interface EchoOverSocket : Echo

@AsobiExtension("quests")
interface TakesDuration {
    fun pause(time: kotlin.time.Duration)
}

@AsobiExtension("quests")
interface GivesResult {
    suspend fun claim(): Result<Reward>
}

class Suspending(private val log: Log, private val observations: ObservationRegistry) {
    @AsobiListener("world.slow", observed = true)
    suspend fun slow() {
        log.entries += "began"
        delay(1000)
        log.entries += "resumed on ${MDC.get("asobi.client")} in ${observations.currentObservation?.context?.name}"
        withTimeoutOrNull(1000) { awaitCancellation() }
        throw IOException()
    }

    @AsobiListener("world.quick")
    private suspend fun quick() {
        log.entries += "quick"
    }
}

class Defaults(private val log: Log) {
    @AsobiListener("world.reward")
    suspend fun reward(prefix: String = "got", reward: Reward) {
        delay(1)
        log.entries.add(0, "$prefix $reward")
    }

    @AsobiListener("quests.level")
    fun level(level: Level = Level(1)) {
        log.entries += level
    }
}

@AsobiBot("merchants")
class Sleeper(private val log: Log, private val index: Int, private val hours: Int = 3) : AutoCloseable {
    @AsobiScheduled("1s")
    suspend fun sleep(verb: String = "slept") {
        log.entries += "$index $verb for $hours"
        try {
            awaitCancellation()
        } finally {
            log.entries += "cancelled"
        }
    }

    override fun close() {
        log.entries += "destroyed"
    }
}

package io.redismq.faults;

import static io.redismq.support.Bed.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.ScriptOutputType;
import io.redismq.ListenerSettings;
import io.redismq.QueueName;
import io.redismq.QueuedMessage.State;
import io.redismq.RedisMqAdmin;
import io.redismq.RedisMqException;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Deployments;
import io.redismq.test.RedisServer;
import java.util.Collections;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The admin API on a server that is large, full, restricted or gone. */
class AdminLimitsTest {

    private static final QueueName JOBS = QueueName.list("jobs");
    private static final Pattern CALLS = Pattern.compile("cmdstat_\\S+?:calls=(\\d+)");

    @RegisterExtension
    final Bed bed = new Bed();

    @Test
    void aMillionEntriesTakeNoMoreCommandsToCountAndPageThanAFew() {
        RedisServer server = bed.use(RedisServer.start());
        RedisMqAdmin admin = bed.instance().admin();
        server.commands()
                .eval(
                        "local some = {} for i = 1, 1000 do some[i] = i end for i = 1, 1000 do redis.call('RPUSH', KEYS[1], unpack(some)) end",
                        ScriptOutputType.STATUS,
                        "jobs");
        server.commands().configResetstat();

        assertThat(admin.status(JOBS).waiting()).isEqualTo(1_000_000);
        String next = admin.browse(JOBS, State.WAITING, null, 50).next();
        assertThat(admin.browse(JOBS, State.WAITING, next, 50).messages().get(0).payload())
                .asString()
                .isEqualTo("51");

        long commands = CALLS.matcher(server.commands().info("commandstats"))
                .results()
                .mapToLong(calls -> Long.parseLong(calls.group(1)))
                .sum();
        assertThat(commands).isBetween(100L, 400L);
        assertThat(server.commands().info("commandstats")).doesNotContain("cmdstat_keys", "cmdstat_scan");
    }

    @Test
    void aFullServerCanStillBePausedRedrivenAndEmptied() {
        RedisServer server = bed.use(RedisServer.start());
        RedisMq mq = withDeadLetters(2);
        RedisMqAdmin admin = mq.admin();
        server.commands().configSet("maxmemory", "1");

        admin.pause(JOBS);
        assertThat(admin.queues()).containsExactly(JOBS);
        String id = admin.browse(JOBS, State.DEAD, null, 1).messages().get(0).id();
        assertThat(admin.redrive(JOBS, id)).isTrue();
        assertThat(admin.deleteDeadLetters(JOBS)).isEqualTo(1);
        admin.resume(JOBS);

        eventually(() -> assertThat(admin.status(JOBS).failed()).isEqualTo(3));
    }

    @Test
    void aUserWhoMayTouchOnlyItsOwnQueueStillOperatesIt() {
        bed.use(RedisServer.builder()
                .password("secret")
                .user("mq", "mq-secret", ("~jobs ~{jobs}:mq:* " + Deployments.LEAST_ACL).split(" "))
                .start());
        RedisMqAdmin admin = withDeadLetters(1).admin();

        assertThat(admin.queues()).containsExactly(JOBS);
        assertThat(admin.redriveAll(JOBS)).isEqualTo(1);
        assertThatThrownBy(() -> admin.status(QueueName.list("theirs")))
                .isInstanceOf(RedisMqException.class)
                .hasMessageContaining("NOPERM");
    }

    @Test
    void anOutageIsAnErrorAndNotAnEmptyAnswer() {
        RedisServer server = bed.use(RedisServer.start());
        RedisMqAdmin admin = bed.instance().admin();
        server.kill();

        assertThatThrownBy(admin::queues).isInstanceOf(RedisMqException.class);
        assertThatThrownBy(() -> admin.statusAsync(JOBS).join()).hasCauseInstanceOf(RedisMqException.class);
    }

    private RedisMq withDeadLetters(int count) {
        RedisMq mq = bed.instance();
        mq.listeners()
                .register(
                        ListenerSettings.builder("jobs").list("jobs").build(),
                        String.class,
                        message -> message.deadLetter("no"));
        mq.template().list("jobs").sendAll(Collections.nCopies(count, "a"));
        eventually(() -> assertThat(mq.admin().status(JOBS).dead()).isEqualTo(count));
        return mq;
    }
}

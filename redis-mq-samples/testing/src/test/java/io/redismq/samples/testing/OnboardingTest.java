package io.redismq.samples.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.QueueName;
import io.redismq.RedisMqTemplate;
import io.redismq.test.RedisMqTester;
import io.redismq.test.spring.AutoConfigureRedisMq;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Import;

@Import(RecordingMailer.class)
@SpringBootTest
@AutoConfigureRedisMq
class OnboardingTest {

    @Autowired
    RedisMqTemplate mq;

    @Autowired
    RedisMqTester tester;

    @Autowired
    RecordingMailer mailer;

    @BeforeEach
    void forgetMails() {
        mailer.subjects.clear();
    }

    @Test
    void aPersonIsWelcomedOnce() {
        mq.list("signups").send(new Signup("reader@example.com"));
        tester.awaitIdle();
        mq.list("signups").send(new Signup("Reader@example.com"));
        tester.awaitIdle();

        assertThat(mailer.subjects).containsExactly("Welcome");
        tester.assertNoFailures();
    }

    @Test
    void aReminderFollowsAfterThreeDays() {
        mq.list("signups").send(new Signup("reader@example.com"));

        assertThat(tester.scheduled(QueueName.tasks("reminders"), Signup.class))
                .singleElement()
                .satisfies(task -> assertThat(task.remaining()).isCloseTo(Duration.ofDays(3), Duration.ofMinutes(1)));

        tester.runTaskNow("reminders", "reader@example.com");
        assertThat(mailer.subjects).containsExactly("Welcome", "Still there?");
    }

    @Test
    void aBadAddressEndsAsADeadLetter() {
        mq.list("signups").send(new Signup("nowhere"));

        tester.exhaustRetries();

        assertThat(tester.deadLetters()).singleElement().satisfies(letter -> {
            assertThat(letter.cause()).contains("No such mailbox");
            assertThat(letter.attempts()).isEqualTo(4);
            assertThat(tester.payloadOf(letter, Signup.class)).isEqualTo(new Signup("nowhere"));
        });
    }
}

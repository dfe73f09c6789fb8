package io.redismq.samples.testing;

import io.redismq.RedisMqTemplate;
import io.redismq.spring.RedisMqListener;
import java.time.Duration;
import org.springframework.stereotype.Component;

@Component
class Onboarding {

    private final Mailer mailer;
    private final RedisMqTemplate mq;

    Onboarding(Mailer mailer, RedisMqTemplate mq) {
        this.mailer = mailer;
        this.mq = mq;
    }

    @RedisMqListener(id = "signups", list = "signups")
    void welcome(Signup signup) {
        mailer.send("Welcome", signup);
        mq.tasks("reminders").schedule(signup.mailbox(), signup, Duration.ofDays(3));
    }

    @RedisMqListener(id = "reminders", tasks = "reminders")
    void remind(Signup signup) {
        mailer.send("Still there?", signup);
    }
}

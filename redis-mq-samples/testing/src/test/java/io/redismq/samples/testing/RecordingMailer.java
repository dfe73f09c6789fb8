package io.redismq.samples.testing;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.context.annotation.Primary;

/** Remembers the subjects of the mails that were sent. */
@Primary
class RecordingMailer extends Mailer {

    final List<String> subjects = new CopyOnWriteArrayList<>();

    @Override
    void send(String subject, Signup to) {
        super.send(subject, to);
        subjects.add(subject);
    }
}

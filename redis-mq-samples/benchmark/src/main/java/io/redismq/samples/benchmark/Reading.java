package io.redismq.samples.benchmark;

/** The benchmark's message. Each has its own id, and comes from one of 1,000 devices. */
public record Reading(long id, String device, double celsius, String note) {

    /** The size of a payload unless a row says otherwise. */
    static final int BYTES = 100;

    static String device(int id) {
        return "d" + id % 1000;
    }

    /** Exactly that many bytes: a reading as JSON, or its beginning if there is no room for it. */
    static String json(int id, int bytes) {
        String head = "{\"id\":" + id + ",\"device\":\"" + device(id) + "\",\"celsius\":19.5,\"note\":\"";
        int room = bytes - head.length() - 2;
        return room < 0 ? head.substring(0, bytes) : head + "x".repeat(room) + "\"}";
    }

    static String json(int id) {
        return json(id, BYTES);
    }
}

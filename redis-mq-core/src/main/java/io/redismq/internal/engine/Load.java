package io.redismq.internal.engine;

/**
 * What one listener's workers hold now.
 *
 * @param includesCaller whether the thread that asked is inside one of its handlers
 */
record Load(int running, int buffered, int stuck, boolean includesCaller) {

    static final Load NONE = new Load(0, 0, 0, false);
}

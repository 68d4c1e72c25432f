import { EventSourceParserStream, type EventSourceMessage } from 'eventsource-parser/stream';
import { focusManager } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useState, useSyncExternalStore } from 'react';

const RECONNECT_MS = 2000;

const watchVisibility = (listener: () => void): (() => void) => focusManager.subscribe(listener);

type Open = (init: { parseAs: 'stream'; signal: AbortSignal }) => Promise<{ response: Response }>;

/**
 * Follows server-sent events, and says whether it is connected. EventSource cannot send a token.
 * A hidden tab lets go, since a browser has six HTTP/1.1 connections to share among all its tabs.
 */
export function useStream(open: Open, onMessage: (message: EventSourceMessage) => void): boolean {
  const [connected, setConnected] = useState(false);
  const visible = useSyncExternalStore(watchVisibility, () => focusManager.isFocused());
  const connect = useEffectEvent(open);
  const receive = useEffectEvent(onMessage);

  useEffect(() => {
    if (!visible) return undefined;
    const stop = new AbortController();

    async function listen(): Promise<void> {
      const { response } = await connect({ parseAs: 'stream', signal: stop.signal });
      setConnected(true);
      await response
        .body!.pipeThrough(new TextDecoderStream())
        .pipeThrough(new EventSourceParserStream())
        .pipeTo(new WritableStream({ write: (message) => receive(message) }));
    }

    void (async () => {
      while (!stop.signal.aborted) {
        // However it ended, the answer is to connect again.
        await listen().catch(() => {});
        setConnected(false);
        await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
      }
    })();
    return () => stop.abort();
  }, [visible]);

  return connected;
}

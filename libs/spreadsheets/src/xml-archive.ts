import { setImmediate as nextTurn } from 'node:timers/promises';
import { SaxesParser } from 'saxes';
import { fromBufferPromise, type Entry, type ZipFile } from 'yauzl';
import { CHUNK_BYTES, MAX_ROW_BYTES, tooLarge } from './sheet.js';

const MAX_PARTS = 2000;
const MAX_UNPACKED_MB = 256;
const MAX_DEPTH = 64;

/** Names come without their namespace prefix, which differs between the programs that write workbooks. */
export interface XmlListener {
  open(name: string, attributes: Record<string, string>): void;
  text?(text: string): void;
  close?(name: string): void;
}

/** A zip of XML parts, each read as a stream. The zip reader fails a part that outgrows its declared size. */
export class XmlArchive {
  private constructor(
    private readonly zip: ZipFile,
    private readonly parts: Map<string, Entry>,
  ) {}

  static async open(file: Buffer): Promise<XmlArchive> {
    const zip = await fromBufferPromise(file);
    if (zip.entryCount > MAX_PARTS) throw tooLarge(`The workbook has more than ${MAX_PARTS} parts.`);
    const parts = new Map<string, Entry>();
    let unpacked = 0;
    for await (const entry of zip.eachEntry()) {
      parts.set(entry.fileName.toLowerCase(), entry);
      unpacked += entry.uncompressedSize;
    }
    if (unpacked > MAX_UNPACKED_MB * 2 ** 20) {
      throw tooLarge(`The workbook unpacks to more than ${MAX_UNPACKED_MB} MB. Split it, or save it as CSV.`);
    }
    return new XmlArchive(zip, parts);
  }

  has(path: string): boolean {
    return this.parts.has(path.toLowerCase());
  }

  /** For a part whose content is kept in memory, and so has a lower limit. */
  async readAll(path: string, maxMb: number, listener: XmlListener): Promise<void> {
    if (this.entry(path).uncompressedSize > maxMb * 2 ** 20) {
      throw tooLarge(`The workbook's ${path} unpacks to more than ${maxMb} MB. Save it as CSV.`);
    }
    for await (const _ of this.read(path, listener));
  }

  /** Pauses after each chunk, with the share that has been read. */
  async *read(path: string, listener: XmlListener): AsyncGenerator<number> {
    const entry = this.entry(path);
    const parser = new SaxesParser({ xmlns: false, position: false });
    const decoder = new TextDecoder('utf-8', { fatal: true });
    let depth = 0;
    let bytes = 0;
    let lastTagAt = 0;
    parser.on('opentag', ({ name, attributes }) => {
      if (++depth > MAX_DEPTH) throw tooLarge(`The workbook nests deeper than ${MAX_DEPTH} levels.`);
      lastTagAt = bytes;
      listener.open(localName(name), attributes);
    });
    parser.on('closetag', ({ name }) => {
      depth -= 1;
      listener.close?.(localName(name));
    });
    parser.on('text', (text) => listener.text?.(text));
    parser.on('cdata', (text) => listener.text?.(text));

    for await (const data of (await this.zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
      for (let offset = 0; offset < data.length; offset += CHUNK_BYTES) {
        const chunk = data.subarray(offset, offset + CHUNK_BYTES);
        bytes += chunk.length;
        parser.write(decoder.decode(chunk, { stream: true }));
        if (bytes - lastTagAt > MAX_ROW_BYTES) throw tooLarge('The workbook has a cell longer than 1 MB.');
        yield bytes / entry.uncompressedSize;
        await nextTurn();
      }
    }
    parser.close();
  }

  private entry(path: string): Entry {
    const entry = this.parts.get(path.toLowerCase());
    if (!entry) throw new Error(`it lacks ${path}`);
    return entry;
  }
}

function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

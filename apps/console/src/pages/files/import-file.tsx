import { useMutation } from '@tanstack/react-query';
import { Upload } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { refresh } from '../../api/queries';
import { isRefusal } from '../../api/refusal';
import type { Schemas } from '../../api/types';
import { words } from '../../language';
import { closeDialogOf, Dialog } from '../../ui/dialog';
import { Entries } from '../../ui/entries';
import { FailureNotice } from '../../ui/failure-notice';
import { Field, Select } from '../../ui/fields';
import { Notice } from '../../ui/notice';
import { Findings } from './findings';

const t = words({
  file: ['CSV or xlsx file', 'CSV 또는 xlsx 파일'],
  encoding: ['Encoding of a CSV file', 'CSV 인코딩'],
  sheet: ['Sheet of an xlsx file', 'xlsx 시트 이름'],
  check: ['Check file', '파일 검사'],
  import: ['Import', '가져오기'],
  working: ['Working…', '처리 중…'],
  finish: ['Finish', '완료'],
  good: ['The file is good. Nothing has changed yet.', '파일에 문제가 없습니다. 아직 반영하지 않았습니다.'],
  imported: ['Imported.', '가져오기를 마쳤습니다.'],
  ignored: ['Columns that are ignored', '무시되는 열'],
  changed: [
    'The file has changed since you chose it. Choose it again.',
    '선택한 뒤 파일이 바뀌었습니다. 다시 선택하세요.',
  ],
});

const ENCODINGS = words({
  '': ['UTF-8', 'UTF-8'],
  cp949: ['Korean Excel (CP949)', '한국어 Excel (CP949)'],
  'windows-1252': ['Western Excel (Windows-1252)', '서유럽 Excel (Windows-1252)'],
  shift_jis: ['Japanese Excel (Shift JIS)', '일본어 Excel (Shift JIS)'],
});

type Report = Schemas['ProductImport' | 'TrackingImport'];

/** The part of a request that every import shares. The API's types can only say that a file is a string. */
interface FileRequest {
  query: { dryRun: string; encoding?: string; sheet?: string };
  init: { body: string; bodySerializer: () => ArrayBuffer; headers: Record<string, string> };
}

interface Props<Result extends Report> {
  label: string;
  explanation: string;
  send: (request: FileRequest, entries: Entries) => Promise<{ data?: Result }>;
  summarise: (report: Result) => string;
  /** This import's own options. */
  children?: ReactNode;
}

/** A dry run first, which shows what would change, and then the import. */
export function ImportFile<Result extends Report>(props: Props<Result>): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" className="button" onClick={() => setOpen(true)}>
        <Upload />
        {props.label}
      </button>
      {open && (
        <Dialog title={props.label} wide onClose={() => setOpen(false)}>
          <ImportForm {...props} />
        </Dialog>
      )}
    </>
  );
}

function ImportForm<Result extends Report>({
  explanation,
  send,
  summarise,
  children,
}: Props<Result>): ReactNode {
  const {
    mutate,
    reset,
    data: report,
    error,
    isPending,
  } = useMutation({
    async mutationFn({ entries, dryRun }: { entries: Entries; dryRun: boolean }): Promise<Result> {
      // The browser refuses to read a file that was saved again, so what is imported is what was checked.
      const bytes = await entries.file('file').arrayBuffer();
      const query = {
        dryRun: String(dryRun),
        encoding: entries.text('encoding'),
        sheet: entries.text('sheet'),
      };
      const init = {
        body: '',
        bodySerializer: () => bytes,
        headers: { 'content-type': 'application/octet-stream' },
      };
      return (await send({ query, init }, entries)).data!;
    },
    onSettled: () => void refresh(),
  });
  const finished = report?.dryRun === false;

  return (
    <form
      className="form"
      onChange={reset}
      onSubmit={(event) => {
        event.preventDefault();
        if (finished) closeDialogOf(event.currentTarget);
        else if (!isPending) mutate({ entries: new Entries(event.currentTarget), dryRun: !report });
      }}
    >
      <p className="muted">{explanation}</p>
      <Field
        name="file"
        label={t.file}
        type="file"
        accept=".csv,.tsv,.txt,.xlsx"
        // Otherwise choosing a corrected file of the same name would be no change.
        onClick={({ currentTarget }) => (currentTarget.value = '')}
      />
      <div className="pair">
        <Select name="encoding" label={t.encoding} options={ENCODINGS} />
        <Field name="sheet" label={t.sheet} optional />
      </div>
      {children}

      {error &&
        (error instanceof DOMException ? (
          <Notice tone="bad" title={t.changed} />
        ) : (
          <FailureNotice error={error} />
        ))}
      {isRefusal(error, 422) && <Findings of={(error.problem.errors ?? []) as Schemas['RowFinding'][]} />}
      {report && (
        <>
          <Notice
            tone={report.warningCount > 0 ? 'warn' : finished ? 'good' : 'info'}
            title={finished ? t.imported : t.good}
          >
            {summarise(report)}
          </Notice>
          {report.ignoredColumns.length > 0 && (
            <small>{`${t.ignored}: ${report.ignoredColumns.join(', ')}`}</small>
          )}
          <Findings of={report.warnings} />
        </>
      )}
      <footer className="row end">
        <button className="button primary" aria-disabled={isPending}>
          {isPending ? t.working : finished ? t.finish : report ? t.import : t.check}
        </button>
      </footer>
    </form>
  );
}

import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { download } from '../../api/download';
import type { Schemas } from '../../api/types';
import { count } from '../../format';
import { words } from '../../language';
import { terms } from '../../terms';
import { QuickAction } from '../../ui/action';
import { Checkbox } from '../../ui/fields';
import { ImportFile } from './import-file';

type Report = Schemas['ProductImport'];

const t = words({
  import: ['Import products', '상품 가져오기'],
  explanation: [
    'Needs the columns sku, name, price and stock. A known SKU is updated, and a new one added. If any row is bad, nothing changes.',
    'sku(상품코드), name(상품명), price(가격), stock(재고) 열이 필요합니다. 있는 SKU는 수정하고 없는 SKU는 추가합니다. 한 행이라도 잘못되면 아무것도 바뀌지 않습니다.',
  ],
  overwrite: [
    "Use the file's stock even where units were sold since it was written",
    '파일 작성 이후 판매된 상품도 파일의 재고로 덮어쓰기',
  ],
  counts: [
    ({ created, updated, unchanged }: Report) =>
      `${count(created)} new, ${count(updated)} changed, ${count(unchanged)} unchanged`,
    ({ created, updated, unchanged }) =>
      `신규 ${count(created)}개, 변경 ${count(updated)}개, 변경 없음 ${count(unchanged)}개`,
  ],
});

export function ProductFiles(): ReactNode {
  return (
    <>
      <QuickAction
        label={terms.export}
        icon={Download}
        run={() => download(api.GET('/v1/admin/products/export', { parseAs: 'blob' }))}
      />
      <ImportFile
        label={t.import}
        explanation={t.explanation}
        summarise={t.counts}
        send={({ query, init }, entries) =>
          api.POST('/v1/admin/products/import', {
            ...init,
            params: { query: { ...query, overwriteStock: String(entries.checked('overwriteStock')) } },
          })
        }
      >
        <Checkbox name="overwriteStock" label={t.overwrite} />
      </ImportFile>
    </>
  );
}

import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useGet } from '../../api/queries';
import { shortId } from '../../format';

/** For a row that has only the product's id. */
export function ProductLink({ id }: { id: string }): ReactNode {
  const { data: product } = useGet('/v1/admin/products/{id}', { path: { id } }, { staleTime: 60_000 });
  return <Link href={`/products/${id}`}>{product?.name ?? shortId(id)}</Link>;
}

import { ChevronLeft } from 'lucide-react';
import { useEffect, useId, type ReactNode } from 'react';
import { Link } from 'wouter';

interface PageProps {
  title: string;
  badge?: ReactNode;
  summary?: ReactNode;
  parent?: { href: string; title: string };
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, badge, summary, parent, actions, children }: PageProps): ReactNode {
  useEffect(() => {
    document.title = `${title} · Openrun`;
  }, [title]);

  return (
    <>
      <header className="page-head">
        <div>
          {parent && (
            <Link href={parent.href} className="back">
              <ChevronLeft />
              {parent.title}
            </Link>
          )}
          <div className="row">
            <h1>{title}</h1>
            {badge}
          </div>
          {summary && <p className="muted">{summary}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </>
  );
}

export function Card({
  title,
  actions,
  children,
}: {
  title?: string;
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const id = useId();
  return (
    <section className="card" aria-labelledby={title && id}>
      {title && (
        <header>
          <h2 id={id}>{title}</h2>
          {actions && <div className="row">{actions}</div>}
        </header>
      )}
      {children}
    </section>
  );
}

/** Labelled values. One that is null, undefined or false is left out. */
export function Facts({ of }: { of: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(of)
        .filter(([, value]) => value !== null && value !== undefined && value !== false)
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

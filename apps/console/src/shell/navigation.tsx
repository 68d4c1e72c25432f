import {
  Bell,
  ChartColumn,
  LogOut,
  Menu,
  MessagesSquare,
  Package,
  ReceiptText,
  Scale,
  Star,
  TicketPercent,
  TriangleAlert,
  Undo2,
  Webhook,
  Workflow,
  type LucideIcon,
} from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { logOut } from '../api/session';
import { compact } from '../format';
import { words } from '../language';
import { usePipeline } from '../pages/pipeline/use-pipeline';
import { titles } from '../titles';
import { Brand } from './brand';
import { Preferences } from './preferences';

const t = words({
  menu: ['Menu', '메뉴'],
  shop: ['Shop', '판매'],
  customers: ['Customers', '고객'],
  system: ['System', '시스템'],
  stalled: ['Stalled', '정체'],
  logOut: ['Log out', '로그아웃'],
});

type Section = keyof typeof titles;

const GROUPS: [heading: string, sections: Partial<Record<Section, LucideIcon>>][] = [
  [
    t.shop,
    { dashboard: ChartColumn, orders: ReceiptText, claims: Undo2, products: Package, coupons: TicketPercent },
  ],
  [t.customers, { chat: MessagesSquare, reviews: Star, notices: Bell }],
  [t.system, { pipeline: Workflow, failures: TriangleAlert, webhooks: Webhook, audit: Scale }],
];

export function Navigation({ email }: { email: string }): ReactNode {
  const [location] = useLocation();
  const current = location.split('/')[1] || 'dashboard';
  const [open, setOpen] = useState(false);
  const { data: pipeline } = usePipeline(10_000);
  const alerts: Partial<Record<Section, string | false>> = {
    pipeline: pipeline && pipeline.stalls.length > 0 && t.stalled,
    failures: pipeline && pipeline.deadLetters > 0 && compact(pipeline.deadLetters),
  };

  return (
    <header className="sidebar">
      <div className="row between">
        <Brand />
        <button
          type="button"
          className="button icon menu"
          aria-label={t.menu}
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          <Menu />
        </button>
      </div>
      <nav>
        {GROUPS.map(([heading, sections]) => (
          <div key={heading}>
            <small>{heading}</small>
            {(Object.entries(sections) as [Section, LucideIcon][]).map(([section, Icon]) => (
              <Link
                key={section}
                href={section === 'dashboard' ? '/' : `/${section}`}
                aria-current={section === current ? 'page' : undefined}
                onClick={() => setOpen(false)}
              >
                <Icon />
                {titles[section]}
                {alerts[section] && <span className="tally bad">{alerts[section]}</span>}
              </Link>
            ))}
          </div>
        ))}
      </nav>
      <div className="account">
        <small title={email}>{email}</small>
        <Preferences />
        <button
          type="button"
          className="button icon"
          aria-label={t.logOut}
          title={t.logOut}
          onClick={() => void logOut()}
        >
          <LogOut />
        </button>
      </div>
    </header>
  );
}

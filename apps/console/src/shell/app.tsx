import { useEffect, useRef, type ReactNode } from 'react';
import { Route, Switch, useLocation } from 'wouter';
import { queries } from '../api/queries';
import { useStaffEmail } from '../api/session';
import { words } from '../language';
import { ChatPage } from '../pages/chat/chat-page';
import { ClaimsPage } from '../pages/claims/claims-page';
import { CouponsPage } from '../pages/coupons/coupons-page';
import { DashboardPage } from '../pages/dashboard/dashboard-page';
import { NoticesPage } from '../pages/notices/notices-page';
import { OrderPage } from '../pages/orders/order-page';
import { OrdersPage } from '../pages/orders/orders-page';
import { AuditPage } from '../pages/pipeline/audit-page';
import { FailurePage } from '../pages/pipeline/failure-page';
import { FailuresPage } from '../pages/pipeline/failures-page';
import { PipelinePage } from '../pages/pipeline/pipeline-page';
import { ProductPage } from '../pages/products/product-page';
import { ProductsPage } from '../pages/products/products-page';
import { ReviewsPage } from '../pages/reviews/reviews-page';
import { WebhookPage } from '../pages/webhooks/webhook-page';
import { WebhooksPage } from '../pages/webhooks/webhooks-page';
import { Empty } from '../ui/loaded';
import { Page } from '../ui/page';
import { Toasts } from '../ui/toasts';
import { Crash } from './crash';
import { Login } from './login';
import { Navigation } from './navigation';

const t = words({
  skip: ['Skip to content', '본문으로 건너뛰기'],
  notFound: ['Page not found', '페이지를 찾을 수 없습니다'],
  pickAnother: ['Pick a page from the menu.', '메뉴에서 페이지를 선택하세요.'],
});

export function App(): ReactNode {
  const email = useStaffEmail();
  // Customers' details do not outlast the login that read them.
  useEffect(() => {
    if (!email) queries.removeQueries();
  }, [email]);
  return email ? <BackOffice email={email} /> : <Login />;
}

function BackOffice({ email }: { email: string }): ReactNode {
  const [location] = useLocation();
  const main = useRef<HTMLElement>(null);
  // A new page starts at its top, for the eye and for the keyboard.
  useEffect(() => {
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [location]);

  return (
    <div className="shell">
      <a className="button skip" href="#content">
        {t.skip}
      </a>
      <Navigation email={email} />
      <main id="content" key={location} ref={main} tabIndex={-1}>
        <Crash>
          <Switch>
            <Route path="/" component={DashboardPage} />
            <Route path="/orders" component={OrdersPage} />
            <Route path="/orders/:id">{({ id }) => <OrderPage id={id} />}</Route>
            <Route path="/claims" component={ClaimsPage} />
            <Route path="/products" component={ProductsPage} />
            <Route path="/products/:id">{({ id }) => <ProductPage id={id} />}</Route>
            <Route path="/coupons" component={CouponsPage} />
            <Route path="/chat" component={ChatPage} />
            <Route path="/reviews" component={ReviewsPage} />
            <Route path="/notices" component={NoticesPage} />
            <Route path="/webhooks" component={WebhooksPage} />
            <Route path="/webhooks/:id">{({ id }) => <WebhookPage id={id} />}</Route>
            <Route path="/pipeline" component={PipelinePage} />
            <Route path="/failures" component={FailuresPage} />
            <Route path="/failures/:id">{({ id }) => <FailurePage id={id} />}</Route>
            <Route path="/audit" component={AuditPage} />
            <Route>
              <Page title={t.notFound}>
                <Empty>{t.pickAnother}</Empty>
              </Page>
            </Route>
          </Switch>
        </Crash>
      </main>
      <Toasts />
    </div>
  );
}

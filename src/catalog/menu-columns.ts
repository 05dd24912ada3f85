/** The first two names of each column are those that an export writes, in Vietnamese and in English. */
export const MENU_COLUMNS = {
  sku: [
    'Mã',
    'SKU',
    'Mã món',
    'Mã hàng',
    'Mã hàng hoá',
    'Mã sản phẩm',
    'Mã SP',
    'Mã SKU',
    'Code',
    'Item code',
    'Product code',
  ],
  name: [
    'Tên',
    'Name',
    'Tên món',
    'Tên hàng',
    'Tên hàng hoá',
    'Tên sản phẩm',
    'Tên SP',
    'Món',
    'Sản phẩm',
    'Item',
    'Item name',
    'Product',
    'Product name',
  ],
  price: ['Giá', 'Price', 'Giá bán', 'Đơn giá', 'Giá tiền', 'Unit price', 'Sale price', 'Selling price'],
  vatPercent: ['Thuế', 'VAT', 'Thuế VAT', 'Thuế GTGT', 'Thuế suất', 'VAT percent', 'VAT rate', 'Tax', 'Tax rate'],
  category: ['Nhóm', 'Category', 'Nhóm món', 'Nhóm hàng', 'Danh mục', 'Loại', 'Group'],
  station: ['Khu chế biến', 'Station', 'Bếp', 'Quầy'],
  soldByWeight: ['Bán theo cân', 'Sold by weight', 'Theo cân', 'By weight'],
  trackStock: ['Theo dõi tồn kho', 'Track stock', 'Quản lý tồn kho'],
  soldOut: ['Hết hàng', 'Sold out', 'Hết món'],
  archived: ['Ngừng bán', 'Archived', 'Ngưng bán'],
  modifiers: ['Tuỳ chọn', 'Modifiers', 'Nhóm tuỳ chọn', 'Modifier groups'],
  components: ['Thành phần', 'Components', 'Combo'],
} as const;
export type MenuColumn = keyof typeof MENU_COLUMNS;

/** Between the entries of a cell that lists several. */
export const LIST_SEPARATOR = ' | ';
